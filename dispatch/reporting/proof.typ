// Users' text arrives as JSON strings, which Typst shows as they are and never reads as markup.
#let data = json(bytes(sys.inputs.data))
#set document(title: data.pages.last().title)
#set text(font: data.fonts, size: 11pt)
#let label = text.with(size: 9pt, fill: luma(60))

#for visit in data.pages {
  page(paper: data.paper, margin: 18mm, {
    heading(text(size: 18pt, visit.title))
    v(4mm)
    grid(
      columns: (26mm, 1fr),
      row-gutter: 3.5mm,
      ..visit.facts.map(((name, value)) => (label(name), strong(value))).flatten(),
    )
    for (name, height) in (signature: 40mm, photo: 125mm) {
      if name in visit.pictures {
        let picture = image(visit.pictures.at(name), width: 100%, height: height, fit: "contain")
        block(above: 6mm, breakable: false, stroke: 0.5pt + luma(150), inset: 2mm, picture)
      }
    }
  })
}
