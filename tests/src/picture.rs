//! A terminal's screen as SVG, for the README.

use vt100::{Cell, Color, Screen};

const PALETTE: [&str; 8] = ["#1e2228", "#f47067", "#57ab5a", "#c69026", "#539bf5", "#b083f0", "#39c5cf", "#d1d7e0"];
const LINE_HEIGHT: usize = 19;

/// Leaves out repeated blank lines, and shows the folder `home` as `~`.
pub fn svg(screen: &Screen, home: &str) -> String {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let mut lines: Vec<_> =
        (0..rows).map(|row| line((0..columns).filter_map(|column| screen.cell(row, column)))).collect();
    lines.dedup_by(|next, last| next.is_empty() && last.is_empty());
    let (width, height) = (usize::from(columns) * 42 / 5 + 32, (lines.len() + 1) * LINE_HEIGHT);
    let place = |(line, number): (&String, usize)| {
        format!("<text x=\"16\" y=\"{}\" xml:space=\"preserve\">{line}</text>\n", number * LINE_HEIGHT)
    };
    let text: String = lines.iter().zip(1..).filter(|(line, _)| !line.is_empty()).map(place).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"14\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{}\"/>\n{}</svg>\n",
        PALETTE[0],
        text.replace(home, "~")
    )
}

fn line<'a>(cells: impl Iterator<Item = &'a Cell>) -> String {
    let mut cells: Vec<_> = cells.collect();
    while cells.pop_if(|cell| cell.contents().trim().is_empty()).is_some() {}
    let span = |run: &[&Cell]| {
        let text: String = run.iter().map(|cell| if cell.has_contents() { cell.contents() } else { " " }).collect();
        format!("<tspan {}>{}</tspan>", style(run[0]), text.replace('&', "&amp;").replace('<', "&lt;"))
    };
    cells.chunk_by(|one, next| style(one) == style(next)).map(span).collect()
}

fn style(cell: &Cell) -> String {
    let fill = match cell.fgcolor() {
        Color::Idx(index @ ..16) => PALETTE[usize::from(index % 8)].into(),
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => PALETTE[7].into(),
    };
    let weight = if cell.bold() {
        r#" font-weight="bold""#
    } else if cell.dim() {
        r#" opacity=".6""#
    } else {
        ""
    };
    format!(r#"fill="{fill}"{weight}"#)
}
