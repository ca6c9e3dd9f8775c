#let report = json("document.json")
#let grey = rgb("#5b6472")
#let inks = (plain: black, good: rgb("#0a6b4b"), warning: rgb("#9a5200"), bad: rgb("#b3261e"), muted: grey)

#set document(title: report.title, author: report.authors, date: none)
#set page(paper: "a4", margin: (x: 19mm, y: 20mm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(justify: true, leading: 0.58em, spacing: 0.95em)
#set heading(numbering: (..parts) => if parts.pos().len() < 3 { numbering("1.1", ..parts) })
#show heading: set block(above: 1.5em, below: 0.8em)

// A digest or a host's name may be wider than its column.
#let breakable(words) = words.replace(regex("\S{16,}"), word => {
  word.text.clusters().chunks(8).map(array.join).join(sym.zws)
})
#let toned(words, tone) = text(fill: inks.at(tone), words)
// A figure stays on the line of its unit.
#let quantity = regex("(\d) (ns|µs|ms|cycles|GHz|[kMG]B/s|[KMG]iB)\b")
#let loose(words) = (
  words
    .replace(regex("\S{60,}"), word => breakable(word.text))
    .replace(quantity, found => found.captures.join("\u{a0}"))
)

#let formula(span) = image(span.svg, height: span.height_em * 1em, alt: span.text)
#let inline(spans) = for span in spans {
  if span.kind == "em" { emph(inline(span.spans)) }
  else if span.kind == "strong" { strong(inline(span.spans)) }
  else if span.kind == "code" { raw(span.text) }
  else if span.kind == "link" { link(span.target, text(fill: rgb("#0b62a4"), inline(span.spans))) }
  else if span.kind == "break" { linebreak() }
  else if span.kind == "maths" { box(baseline: span.depth_em * 1em, formula(span)) }
  else if span.kind == "display" { align(center, formula(span)) }
  else { loose(span.text) }
}
#let words-of(data, plain) = if data.at("spans", default: ()) == () { loose(plain) } else { inline(data.spans) }

#let prose(paragraph) = {
  let words = words-of(paragraph, paragraph.text)
  if paragraph.lead == "" { toned(words, paragraph.tone) } else {
    strong(toned(paragraph.lead, paragraph.tone))
    " "
    words
  }
}

#let fitted(words) = layout(room => {
  let widest = calc.max(0pt, ..words.split().map(word => measure(word).width))
  if widest > room.width { breakable(words) } else { words }
})

#let cell-content(cell) = {
  let line(words) = if words.contains(regex("\S{16,}")) { fitted(words) } else { words }
  let first = toned(if cell.spans == () { line(cell.text) } else { inline(cell.spans) }, cell.tone)
  stack(
    spacing: 0.5em,
    if cell.link == "" { first } else { link(label(cell.link), first) },
    ..if cell.aside != "" { (text(size: 0.9em, fill: grey, line(cell.aside)),) },
  )
}

#let caption(data) = {
  set par(justify: false)
  set text(size: 9pt)
  if data.number != "" { strong(data.number + ". ") }
  words-of(data, data.caption)
}

#let show-table(data) = {
  let width = data.columns.len()
  let rule = 0.3pt + luma(215)
  let cells = ()
  for row in data.rows {
    if row.group != "" {
      cells.push(table.header(level: 2, repeat: false, table.cell(colspan: width, strong(row.group))))
    }
    cells += row.cells.map(cell => table.cell(breakable: false, stroke: (top: rule), cell-content(cell)))
    if row.note != "" {
      let note = text(size: 0.92em, fill: grey, loose(row.note))
      cells.push(table.cell(colspan: width, breakable: false, inset: (top: 1pt), note))
    }
  }
  let gap = report.gap_em * 0.5em
  block(breakable: data.rows.len() > 12 or data.rows.any(row => row.note.len() > 400), above: 1.3em, below: 1.4em, {
    if data.caption != "" { block(sticky: true, below: 0.6em, caption(data)) }
    set text(size: 504pt / data.width_em, number-width: "tabular")
    set par(justify: false, leading: 0.45em)
    table(
      columns: data.shares.map(share => share * (100% - 2 * gap * width) + 2 * gap),
      align: (x, y) => (if data.columns.at(x).numeric { right } else { left }) + if y == 0 { bottom } else { top },
      inset: (x: gap, y: 2.9pt),
      stroke: none,
      table.header(
        table.hline(stroke: 0.8pt),
        ..data.columns.map(column => strong(if column.spans == () { fitted(column.title) } else { inline(column.spans) })),
        table.hline(stroke: 0.5pt),
      ),
      ..cells,
      table.hline(stroke: 0.8pt),
    )
  })
}

#let show-picture(picture) = block(breakable: false, width: 100%, {
  image(picture.draw, width: 100%, alt: picture.caption)
  v(0.4em, weak: true)
  caption(picture)
})

#let show-block(data) = if data.type == "Paragraph" {
  // A lead alone, or one run of bold, is a heading.
  block(width: 100%, sticky: data.text == "" or data.spans.map(span => span.kind) == ("strong",), prose(data))
} else if data.type == "Bullets" {
  list(..data.items.map(prose))
} else if data.type == "Nested" {
  let items = data.items.map(item => {
    set block(spacing: 0.65em)
    [#item.map(show-block).join()]
  })
  if data.marker == "bullet" { list(..items) }
  else if data.marker == "quote" { pad(x: 1.5em, items.first()) }
  else { enum(start: data.start, numbering: if data.marker == "number" { "1." } else { "[1]" }, ..items) }
} else if data.type == "Code" {
  block(width: 100%, inset: 6pt, radius: 2pt, fill: luma(246), raw(data.text, block: true))
} else if data.type == "Banner" {
  block(width: 100%, inset: 9pt, radius: 3pt, fill: inks.at(data.tone).lighten(92%), {
    text(size: 12.5pt, strong(toned(data.headline, data.tone)))
    linebreak()
    data.text
  })
} else if data.type == "Gallery" {
  for pair in data.pictures.zip(data.shares).chunks(2) {
    let columns = pair.map(((_, share)) => share * 100%)
    let pictures = pair.map(((picture, _)) => show-picture(picture))
    align(center, grid(columns: columns, column-gutter: 4%, align: left, ..pictures))
  }
} else {
  show-table(data)
}

#align(center, {
  set par(justify: false)
  block(text(size: 19pt, strong(loose(report.title))))
  if report.authors.len() > 0 { block(text(size: 12pt, loose(report.authors.join(", ")))) }
  block(text(fill: grey, loose(report.subtitle)))
})

#for (depth, section) in report.sections {
  if section.title != "" [#heading(level: depth, loose(section.title)) #label(section.anchor)]
  for data in section.blocks { show-block(data) }
}
