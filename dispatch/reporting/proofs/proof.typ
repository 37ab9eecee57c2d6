// Users' text arrives as JSON strings, which Typst shows as they are and never reads as markup.
#let data = json(bytes(sys.inputs.data))
#set document(title: data.pages.last().title)
#set text(font: data.fonts, size: 11pt, lang: data.language)
#let label = text.with(size: 9pt, fill: luma(60))

#let framed(picture, height) = block(breakable: false, {
  let content = image(picture.file, width: 100%, height: height, fit: "contain")
  block(stroke: 0.5pt + luma(150), inset: 2mm, below: 2mm, content)
  label(picture.caption)
})

#for visit in data.pages {
  page(paper: data.paper, margin: 18mm, {
    heading(text(size: 18pt, visit.title))
    text(size: 13pt, visit.business)
    v(2mm)
    grid(
      columns: (auto, 1fr),
      column-gutter: 6mm,
      row-gutter: 3.2mm,
      ..visit.facts.map(((name, value)) => (label(name), strong(value))).flatten(),
    )
    for (name, height) in (signature: 30mm, photo: 90mm) {
      let pictures = visit.pictures.filter(picture => picture.name == name)
      if pictures.len() > 0 {
        let cells = pictures.map(picture => framed(picture, height))
        block(above: 5mm, grid(columns: (1fr,) * calc.min(pictures.len(), 2), gutter: 4mm, ..cells))
      }
    }
  })
}
