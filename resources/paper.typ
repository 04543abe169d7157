// Lays out every PDF. All the text arrives as JSON strings, which are never parsed as markup.
#let file = json(bytes(sys.inputs.file))
#let accent = rgb("#1f6f78")
#let muted = rgb("#4c5a60")
#let alarm = rgb("#a32d22")
#let hairline = 0.5pt + rgb("#c3cdd0")

#set document(title: file.title, author: file.head.name)
#set text(font: "Inter", size: 10pt, lang: "en", region: "us", hyphenate: false)
#set par(leading: 0.62em, spacing: 1.35em)
#set list(indent: 6pt, spacing: 0.7em)
#set enum(spacing: 0.7em)
// A citation is not broken across lines. It ends at any white space, a line break included.
#show regex("\\(?§ \\S+|\\S+\\)\\(\\S+"): box
// A word that is too long for a column may break anywhere.
#show regex("\\S{45,}"): it => it.text.clusters().map(box).join()
#show strong: set text(weight: "semibold")
#show heading: set text(weight: "semibold")
#show heading.where(level: 1): set text(size: 16pt)
#show heading.where(level: 2): set text(size: 11.5pt, fill: accent)
#show heading.where(level: 3): set text(size: 10pt)
#show heading: set block(above: 1.4em, below: 0.8em)

#let lines(text) = text.split("\n").join(linebreak())
#let picture(svg, alt, ..size) = image(bytes(svg), format: "svg", alt: alt, ..size)

#let letterhead(head) = if head.preprinted { v(0.9in) } else {
  let words = [
    #text(size: 18pt, weight: "semibold", fill: accent, head.name) \
    #text(size: 9pt, fill: muted, head.lines.join(linebreak()))
  ]
  block(width: 100%, stroke: (bottom: 1pt + accent), inset: (bottom: 9pt), below: 16pt, {
    if head.seal == "" { words } else {
      grid(columns: (auto, 1fr), gutter: 12pt, align: horizon, picture(head.seal, "Our seal", height: 0.7in), words)
    }
  })
}

#let grid-of(it) = {
  set text(size: if it.row_height > 60 { 7.5pt } else { 8.5pt })
  set par(leading: 0.5em)
  show regex("\\S{22,}"): it => it.text.clusters().map(box).join()
  let ruled = it.row_height > 0
  let cell(each) = if ruled { block(height: it.row_height * 1pt, clip: true, lines(each)) } else { lines(each) }
  // A short table stays on one page, so that its heading or its total is not left alone.
  let is-long = ruled or it.rows.len() > 10 or it.rows.flatten().map(str.len).sum(default: 0) > 1500
  block(breakable: is-long, table(
    columns: it.widths.map(width => if width == 0 { auto } else { width * 1fr }),
    align: it.figures.map(is-figure => if is-figure { right } else { left }),
    stroke: if ruled { hairline } else { (x, y) => (bottom: hairline) },
    inset: (x: 5pt, y: 4pt),
    fill: (x, y) => if y == 0 { rgb("#e1eff0") },
    table.header(..it.headers.map(strong)),
    ..it.rows.flatten().map(each => table.cell(breakable: each.len() > 400, cell(each))),
    ..it.total.map(strong),
  ))
}

// Each link marks where a field goes. It is turned into one afterward.
#let blanks-of(it) = {
  let edge = 0.6pt + muted
  set text(size: 8.5pt)
  set par(leading: 0.45em, spacing: 0.5em)
  let area(each, ..size) = link("field:" + each.name, box(..size, stroke: edge, radius: 1pt))
  let blank(each, is-alone) = if each.is_check_box {
    let square = area(each, width: 10pt, height: 10pt)
    if is-alone { grid(columns: (15pt, 1fr), square, pad(top: 2pt, each.label)) } else { box(inset: (y: 2pt), [#box(baseline: 2pt, square) #each.label]) + h(7pt) }
  } else {
    if it.headers.len() == 0 { block(below: 3pt, text(fill: muted, each.label)) }
    layout(room => area(each, width: room.width, height: each.height * 1pt))
  }
  let cell(each) = block(width: 100%, breakable: false, if type(each) == str { pad(y: 3pt, each) } else { each.map(one => blank(one, each.len() == 1)).join() })
  block(above: 7pt, below: 7pt, grid(
    columns: it.widths.map(width => width * 1fr), column-gutter: 6pt, align: if it.rows.flatten().any(each => type(each) != str and each.is_check_box) { top } else { bottom }, row-gutter: if it.headers.len() == 0 { 6pt } else { 3pt },
    ..it.headers.map(strong), ..it.rows.map(row => row.map(cell)).flatten(),
  ))
}

#let part(it) = {
  if it.type == "Heading" { heading(level: it.level, it.text) }
  else if it.type == "Text" and it.is_note { block(text(size: 8.5pt, fill: muted, lines(it.text))) }
  else if it.type == "Text" { block(sticky: it.text.ends-with(":"), par(lines(it.text))) }
  else if it.type == "Verbatim" { block(width: 100%, inset: 12pt, stroke: hairline, text(font: "DejaVu Sans Mono", size: 15pt, ligatures: false, features: (calt: 0), it.text)) }
  else if it.type == "Bullets" {
    let items = it.items.map(lines)
    block(above: 0.9em, if it.first == none { list(..items) } else { enum(start: it.first, ..items) })
  }
  else if it.type == "SideBySide" { block(breakable: false, above: 1.6em, grid(columns: (1fr,) * it.parts.len(), column-gutter: 12pt, ..it.parts.map(part))) }
  else if it.type == "Together" { block(breakable: false, it.parts.map(part).join()) }
  else if it.type == "WidePage" { page(flipped: true, margin: (x: 0.6in, top: 0.5in, bottom: 0.85in), it.parts.map(part).join()) }
  else if it.type == "AddressBlock" {
    // Folded in thirds, a page shows from 2 to 3.1 inches below its top through the window.
    block(below: 0pt, lines(it.notes))
    context v(calc.max(10pt, 2.15in - here().position().y))
    block(above: 0pt, below: 0pt, width: 4in, grid(columns: (0pt, 1fr), box(height: 0.8in), lines(it.address)))
  }
  else if it.type == "Facts" {
    grid(columns: (auto, 1fr), column-gutter: 14pt, row-gutter: 0.7em, ..it.pairs.map(((name, value)) => (text(fill: muted, name), strong(lines(value)))).flatten())
  }
  else if it.type == "Blanks" { blanks-of(it) }
  else if it.type == "Grid" { grid-of(it) }
  else if it.type == "Picture" {
    let shown = layout(area => {
      let wide = picture(it.svg, it.alt, width: area.width)
      if it.height == 0 or measure(wide).height <= it.height * 1in { wide } else { picture(it.svg, it.alt, height: it.height * 1in) }
    })
    block(breakable: false, { shown; block(above: 5pt, text(size: 8.5pt, lines(it.caption))) })
  }
  else if it.type == "Signature" {
    block(breakable: false, above: 1.6em, [#it.closing #v(26pt) #line(length: 2.6in, stroke: hairline) #v(-6pt) #lines(it.signer)])
  }
  else if it.type == "PlacardHeading" {
    show heading: set text(size: if it.is_alarm { 62pt } else { 33pt }, fill: white)
    block(width: 100%, inset: 22pt, below: 18pt, fill: if it.is_alarm { alarm } else { accent }, align(center, heading(level: 1, it.text)))
  }
  else if it.type == "Contents" { heading(level: 2, outlined: false)[Contents]; outline(title: none, target: heading.where(level: 2)) }
  else if it.type == "NewPage" { pagebreak(weak: true) }
}

#for (number, paper) in file.papers.enumerate() {
  let end = label("end-" + str(number))
  let footer = context {
    let pages = counter(page).at(end).first()
    set text(size: 8pt, fill: muted)
    [#paper.footer #h(1fr) #if pages > 1 [Page #counter(page).display() of #pages]]
  }
  let mark = if paper.is_draft { rotate(-35deg, text(size: 80pt, weight: "semibold", fill: luma(228))[DRAFT \ NOT SENT]) }
  let margin = if paper.is_wide { 0.6in } else { (x: 1in, top: 0.75in, bottom: 0.85in) }
  page(paper: "us-letter", flipped: paper.is_wide, margin: margin, footer: footer, background: mark, {
    counter(page).update(1)
    let body(size) = {
      if paper.has_letterhead { letterhead(file.head) }
      set text(size: size * 1pt)
      for (index, it) in paper.parts.enumerate() {
        // Neither a signature nor a table starts a page without the text that leads up to it.
        let ahead = paper.parts.slice(index + 1, calc.min(index + 4, paper.parts.len())).map(x => x.type)
        let leads-to-a-table = ahead.find(x => x != "Text") == "Grid"
        let is-signed-next = ahead.at(0, default: none) in ("Signature", "SideBySide")
        if it.type == "Text" and (leads-to-a-table or is-signed-next) { block(sticky: true, part(it)) }
        else if it.type == "Bullets" and is-signed-next and it.items.len() > 1 {
          part((..it, items: it.items.slice(0, -1)))
          let last = if it.first != none { it.first + it.items.len() - 1 }
          block(sticky: true, above: 0.7em, part((..it, items: it.items.slice(-1), first: last)))
        }
        else { part(it) }
      }
    }
    if paper.is_placard {
      // The largest type that fits on one page.
      layout(area => {
        let fits(size) = measure(body(size), width: area.width).height <= area.height
        let size = range(16, 8, step: -1).find(fits)
        body(if size == none { paper.size } else { size })
      })
    } else { body(paper.size) }
    [#metadata(none)#end]
  })
}
