//! Capital letters of any width and height, in the coarse pixels that a terminal has.
//!
//! A letter is drawn with a pen of whole pixels. Scaling an outline down would lose thin strokes or double them.

/// A point of a letter, in percent from its top left corner.
type Point = (u8, u8);
/// The points that the pen joins without being lifted.
type Stroke = &'static [Point];

/// The left side of C, G and Q, from the top to the bottom.
const BOWL: Stroke = &[(70, 0), (32, 0), (10, 13), (0, 36), (0, 64), (10, 87), (32, 100), (70, 100)];
const STEM: Stroke = &[(0, 0), (0, 100)];
const UPPER_LOOP: Stroke = &[(0, 0), (75, 0), (100, 15), (100, 38), (75, 52), (0, 52)];

fn strokes(letter: char, height: usize) -> &'static [Stroke] {
    match letter {
        // The full upper arm would close so low a G into an O.
        'G' if height < 5 => &[BOWL, &[(70, 100), (100, 100), (100, 56), (80, 56)]],
        'A' => &[&[(0, 100), (0, 88), (44, 0), (56, 0), (100, 88), (100, 100)], &[(14, 68), (86, 68)]],
        'C' => &[BOWL, &[(70, 0), (88, 5), (100, 15)], &[(70, 100), (88, 95), (100, 85)]],
        'D' => &[STEM, &[(0, 0), (62, 0), (90, 13), (100, 36), (100, 64), (90, 87), (62, 100), (0, 100)]],
        'E' => &[&[(100, 0), (0, 0), (0, 100), (100, 100)], &[(0, 48), (75, 48)]],
        'F' => &[&[(100, 0), (0, 0), (0, 100)], &[(0, 48), (75, 48)]],
        'G' => &[BOWL, &[(70, 0), (88, 3), (100, 9)], &[(70, 100), (100, 92), (100, 56), (62, 56)]],
        'H' => &[STEM, &[(100, 0), (100, 100)], &[(0, 48), (100, 48)]],
        'I' => &[&[(20, 0), (80, 0)], &[(50, 0), (50, 100)], &[(20, 100), (80, 100)]],
        'K' => &[STEM, &[(100, 0), (25, 50), (100, 100)]],
        'L' => &[&[(0, 0), (0, 100), (100, 100)]],
        'M' => &[&[(0, 100), (0, 0), (50, 55), (100, 0), (100, 100)]],
        'N' => &[&[(0, 100), (0, 0), (100, 100), (100, 0)]],
        'P' => &[STEM, UPPER_LOOP],
        'Q' => &[BOWL, &[(70, 0), (90, 13), (100, 36), (100, 60), (70, 100)], &[(55, 68), (100, 100)]],
        'R' => &[STEM, UPPER_LOOP, &[(50, 52), (100, 100)]],
        'S' => &[&[
            (100, 6),
            (75, 0),
            (25, 0),
            (0, 14),
            (0, 34),
            (25, 48),
            (75, 52),
            (100, 66),
            (100, 86),
            (75, 100),
            (25, 100),
            (0, 94),
        ]],
        'T' => &[&[(0, 0), (100, 0)], &[(50, 0), (50, 100)]],
        'U' => &[&[(0, 0), (0, 78), (25, 100), (75, 100), (100, 78), (100, 0)]],
        'V' => &[&[(0, 0), (0, 12), (50, 100), (100, 12), (100, 0)]],
        'W' => &[&[(0, 0), (0, 100), (50, 45), (100, 100), (100, 0)]],
        _ => &[&[(0, 0), (50, 50), (100, 0)], &[(50, 50), (50, 100)]],
    }
}

/// The rows of pixels of `letter`, from the top. A pixel is half a cell wide and half a cell high.
pub fn glyph(letter: char, width: usize, height: usize) -> Vec<Vec<bool>> {
    let pen = Pen::for_letter(letter, width, height);
    let mut rows = vec![vec![false; width]; height];
    let across = (width - pen.width) as f64 / 100.0;
    let down = (height - pen.height) as f64 / 100.0;
    let steps = 2 * width.max(height);

    for segment in strokes(letter, height).iter().flat_map(|stroke| stroke.windows(2)) {
        let [(from_x, from_y), (to_x, to_y)] = [segment[0], segment[1]];
        for step in 0..=steps {
            let between =
                |from: u8, to: u8| f64::from(from) + (f64::from(to) - f64::from(from)) * step as f64 / steps as f64;
            let x = (between(from_x, to_x) * across).round() as usize;
            let y = (between(from_y, to_y) * down).round() as usize;
            for row in &mut rows[y..y + pen.height] {
                row[x..x + pen.width].fill(true);
            }
        }
    }
    rows
}

/// Its size in pixels.
struct Pen {
    width: usize,
    height: usize,
}

impl Pen {
    fn for_letter(letter: char, width: usize, height: usize) -> Self {
        let has_three_strokes_abreast = matches!(letter, 'M' | 'N' | 'W');
        // An even width keeps a stem in the middle of its letter.
        let pen_width = match width {
            ..8 => 1,
            ..10 if has_three_strokes_abreast => 1,
            14.. if !has_three_strokes_abreast && height >= 8 => 4,
            _ => 2,
        };
        let pen_height = if height >= 12 && width >= 10 { 2 } else { 1 };
        Self { width: pen_width.min(width), height: pen_height.min(height) }
    }
}
