use super::{Axis, Chart, Ink, Mark, Point, Scale};

/// A figure over two settings. Cells are counted up each column in turn.
#[derive(Clone, Copy)]
pub struct HeatMap<'a> {
    /// Across and up: a title, and the names of its values.
    pub axes: &'a [(&'a str, Vec<String>); 2],
}

pub struct Cell {
    /// From 0 to 1, if it has a figure.
    pub warmth: Option<f32>,
    pub label: String,
}

/// From 0 for the lowest to 1 for the highest.
pub fn relative(values: &[Option<f64>]) -> Vec<Option<f32>> {
    let (low, high) = values
        .iter()
        .flatten()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let along = |value: f64| if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 };
    values.iter().map(|value| value.map(along)).collect()
}

impl HeatMap<'_> {
    fn centre(self, index: usize) -> Point {
        let rows = self.axes[1].1.len();
        [(index / rows) as f64, (index % rows) as f64]
    }

    pub fn corners(self, index: usize) -> [Point; 2] {
        [-0.5, 0.5].map(|offset| self.centre(index).map(|centre| centre + offset))
    }

    pub fn cell_at(self, point: Point) -> Option<usize> {
        let place = |side: usize| {
            Some(point[side].round())
                .filter(|&place| place >= 0.0 && place < self.axes[side].1.len() as f64)
        };
        Some(place(0)? as usize * self.axes[1].1.len() + place(1)? as usize)
    }

    pub fn chart(self, title: impl Into<String>, cells: impl Iterator<Item = Cell>) -> Chart {
        let [x, y] = self.axes.clone().map(|(title, names)| Axis::new(title, Scale::Names(names)));
        let mut chart = Chart::new(title, x, y);
        for (index, Cell { warmth, label }) in cells.enumerate() {
            chart.add(
                "",
                warmth.map_or(Ink::Blank, Ink::Heat),
                Mark::Boxes(vec![self.corners(index)]),
            );
            chart.add(
                "",
                warmth.map_or(Ink::Muted, Ink::OnHeat),
                Mark::Text(self.centre(index), label),
            );
        }
        chart
    }
}
