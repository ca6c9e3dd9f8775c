# The functions of nixpkgs' lib that the flake uses.
with builtins;
{
  inherit mapAttrs;
  mapAttrs' = pair: set: listToAttrs (attrValues (mapAttrs pair set));
  importJSON = path: fromJSON (readFile path);
  importTOML = path: fromTOML (readFile path);
  optionalString = wanted: text: if wanted then text else "";
  makeBinPath = packages: concatStringsSep ":" (map (package: "${package}/bin") packages);
  escapeShellArgs = words: toString (map (word: "'${replaceStrings [ "'" ] [ "'\\''" ] word}'") words);
}
