// Users' text arrives as JSON strings, which Typst shows as they are and never reads as markup.
#let data = json(bytes(sys.inputs.data))
#set document(title: data.title)
#set text(font: data.fonts, size: 9.5pt)
#set par(leading: 0.5em, spacing: 0.5em)

#let small = text.with(size: 8pt, fill: luma(60))
#let large = text.with(size: 12pt, weight: "bold")
#let lines(..parts) = parts.pos().filter(part => part not in (none, "")).join(linebreak())
#let tick = square(size: 2.4mm, stroke: 0.5pt)

#let pixels = read("/codes", encoding: none)
#let code(place, width: 14mm) = {
  let (start, side) = place.split(" ").map(int)
  let format = (encoding: "luma8", width: side, height: side)
  image(pixels.slice(start, count: side * side), format: format, scaling: "pixelated", width: width)
}

#let summary(sheet) = grid(
  columns: (1fr, 50%),
  column-gutter: 6mm,
  {
    if sheet.business != "" { block(below: 2.5mm, strong(sheet.business)) }
    block(above: 0mm, heading(text(size: 18pt, sheet.title)))
    block(above: 3mm, below: 5mm, sheet.day)
    grid(
      columns: (auto, 1fr),
      column-gutter: 4mm,
      align: bottom,
      row-gutter: 2.6mm,
      ..sheet.facts.map(((label, value)) => (small(label), strong(value))).flatten(),
    )
    if sheet.code != "" {
      let scan = grid(columns: 2, gutter: 4mm, align: horizon, code(sheet.code, width: 22mm), sheet.words.scan)
      block(above: 4mm, below: 2mm, link(sheet.link, scan))
    }
  },
  box(stroke: 0.5pt + luma(150), radius: 1.5mm, image(bytes(sheet.sketch), format: "svg", width: 100%)),
)

#let door(row, words) = lines(
  {
    if row.title != "" { strong(row.title) + "  " }
    if row.delivery_id != "" { small(row.order.replace(" ", "\u{a0}", count: 1)) }
  },
  row.address,
  if row.other_end != "" { small(row.other_end) },
  if row.phone != "" { words.phone + " " + row.phone },
  if row.notes != "" { emph(row.notes) },
  ..row.alerts.map(alert => box(fill: black, inset: (x: 1mm, y: 0.8mm), text(8pt, white, strong(alert)))),
)

#let details(row) = if row.details != () {
  block(
    above: 2mm,
    stroke: (left: 1.5pt),
    inset: (left: 1.5mm, y: 0.4mm),
    lines(..row.details.map(((label, value)) => small(label + ": ") + strong(value))),
  )
}

#let moved(row) = text(
  hyphenate: true,
  lines(..row.moved.map(((verb, load)) => (if verb != "" { text(8pt, strong(verb)) }, load)).flatten()),
)

// The first row is the tallest, since it takes the signature.
#let boxes(rows) = stack(..rows.enumerate().map(((index, labels)) => grid(
  columns: if index == 0 { (12mm, 1fr) } else { (1fr,) * labels.len() },
  rows: if index == 0 { 8mm } else { 6mm },
  inset: 0.6mm,
  stroke: 0.5pt + luma(80),
  ..labels.map(small.with(size: 5.5pt)),
)))

#let stop(row, words) = {
  // A row stays on one page, unless in the widest font it might be taller than a page.
  let texts = (row.title, row.delivery_id, row.address, row.other_end, row.phone, row.notes, row.alerts, row.details)
  let parts = (texts, row.moved).flatten()
  let long = parts.join().len() + 10 * parts.len() > 700
  (
    large(row.label),
    lines(large(row.eta), ..row.times.map(text.with(size: 9pt))),
    door(row, words) + details(row),
    moved(row),
    if row.code != "" { link(row.link, code(row.code)) },
    if row.boxes != () { boxes(row.boxes) } else if row.outcome != "" {
      rect(width: 100%, height: 14mm, radius: 1mm, stroke: 0.5pt + luma(80), align(center + horizon, row.outcome))
    },
  ).map(table.cell.with(breakable: long, fill: if row.delivery_id == "" { luma(238) }))
}

#let stops(sheet) = table(
  columns: (10.5mm, 27mm, 1fr, 22mm, 17.5mm, 44mm),
  inset: (x, y) => (x: if x == 0 { 0mm } else { 1.5mm }, y: 2mm),
  stroke: (x, y) => (bottom: if y == 0 { 1pt } else { 0.5pt + luma(150) }),
  align: (x, y) => if x == 0 { center } else { left },
  table.header(..sheet.columns.map(title => small(strong(title)))),
  ..sheet.rows.map(row => stop(row, sheet.words)).flatten(),
)

#let closing(sheet) = block(above: 4mm, breakable: false, {
  block(below: 2mm, strong(sheet.words.closing))
  grid(
    columns: (1fr,) * sheet.closing.len(),
    inset: 1.5mm,
    stroke: 0.5pt + luma(80),
    ..sheet.closing.map(((label, value)) => block(below: 2.5mm, small(label)) + strong(value) + hide[0]),
  )
})

#let products(list, words) = block(above: 2.5mm, below: 2.5mm, stroke: (left: 1.5pt), inset: (left: 2mm), {
  block(below: 1mm, sticky: true, small(words.products))
  grid(
    columns: (auto, auto, 1fr) * 3,
    inset: (x: 0.8mm, y: 1mm),
    ..list.products.map(((name, quantity)) => (tick, align(right, strong(quantity)), name)).flatten(),
  )
})

#let parcels(items) = grid(
  columns: (4mm, 8mm, 1fr, 27mm),
  inset: (x: 0.8mm, y: 1.3mm),
  stroke: (bottom: 0.5pt + luma(205)),
  ..items
    .map(parcel => (
      tick,
      align(right, strong(parcel.label)),
      parcel.delivery_id + "  " + small(parcel.name) + if parcel.goods != "" { linebreak() + strong(parcel.goods) },
      align(right, parcel.load),
    ))
    .flatten(),
)

#let loading(list, first, words) = {
  block(above: 5mm, below: 2mm, sticky: true, {
    if first {
      block(below: 3.5mm, large(words.loading_list) + small("   " + words.loading_order))
    }
    strong(list.title) + small("   " + list.total)
  })
  if list.products != () { products(list, words) }
  set text(size: 8.5pt)
  // Typst does not balance columns, so a list that fits on one page is halved here.
  let flowing() = columns(2, gutter: 8mm, parcels(list.parcels))
  if list.parcels.len() > 40 { flowing() } else {
    let halves = list.parcels.chunks(calc.ceil(list.parcels.len() / 2))
    let halved = block(breakable: false, grid(columns: (1fr, 1fr), column-gutter: 8mm, ..halves.map(parcels)))
    // Measuring is slow, so it is kept for a list that would fill most of a page in a wide font.
    let rows(words) = calc.ceil(words.len() / 15)
    let height(parcel) = calc.max(rows(parcel.delivery_id + parcel.name) + rows(parcel.goods), rows(parcel.load))
    if halves.all(half => half.map(height).sum() <= 40) { halved } else {
      context if measure(halved, width: page.width - 24mm).height < 200mm { halved } else { flowing() }
    }
  }
}

#for (number, sheet) in data.pages.enumerate() {
  let end = label("end-" + str(number))
  let pages = context {
    let (number, last) = (counter(page).display(), str(counter(page).at(end).first()))
    sheet.words.page_number.replace("{page}", number).replace("{pages}", last)
  }
  page(
    paper: data.paper,
    margin: (x: 12mm, top: 17mm, bottom: 15mm),
    header: small(strong(sheet.title) + " · " + sheet.day + h(1fr) + sheet.edition),
    footer: align(right, small(pages)),
    {
      set text(lang: sheet.language)
      counter(page).update(1)
      summary(sheet)
      for notice in sheet.notices {
        block(above: 2.5mm, stroke: (left: 2pt), inset: (left: 2mm, y: 0.8mm), notice)
      }
      block(above: 3mm, stops(sheet))
      if sheet.closing != () { closing(sheet) }
      for (index, list) in sheet.loadings.enumerate() { loading(list, index == 0, sheet.words) }
      [#metadata(none)#end]
    },
  )
}
