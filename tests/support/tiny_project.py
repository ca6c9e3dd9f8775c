"""A project with osmeter's toolchain and flake, and sources that compile in a moment."""

import shutil

from osmeter.build.flake import copy_flake
from osmeter.locations import experiments_dir, project_root

MAIN = '#include <stdio.h>\n#include "word/word.h"\nint main(void) { return puts(word()) < 0; }\n'
WORD = '#include "word/word.h"\nconst char *word(void) { return WORD; }\n'


def make_tiny_project(root, word="one"):
    copy_flake(project_root(), root)
    sources = root / "bench-src"
    shutil.rmtree(sources)
    shutil.rmtree(experiments_dir(root))
    (sources / "word").mkdir(parents=True)
    experiment = experiments_dir(root) / "word"
    experiment.mkdir(parents=True)
    shutil.copy(project_root() / "bench-src" / "toolchain.json", sources)
    (sources / "main.c").write_text(MAIN)
    (experiment / "word.c").write_text(WORD)
    (experiment / "test_word.c").write_text("#error a test's C is no part of the benchmark\n")
    set_word(root, word)
    return root


def set_word(root, word):
    """What the program prints. It stands in a header, which no compiler command names."""
    header = f'#define WORD "{word}"\nconst char *word(void);\n'
    (root / "bench-src" / "word" / "word.h").write_text(header)
