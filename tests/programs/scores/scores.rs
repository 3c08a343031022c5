// Spends most of its time in what score() asks of the library. The argument is how much.
trait Score {
    fn score(&self) -> usize;
}

impl<T: std::fmt::Debug> Score for Vec<T> {
    #[inline(never)]
    fn score(&self) -> usize {
        format!("{:#?}", self).to_uppercase().len()
    }
}

#[inline(never)]
fn tally(count: usize) -> usize {
    (0..count).fold(0, |total, i| (total * 31 + i) % 1000003)
}

fn main() {
    let times: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let records: Vec<_> = (0..3000).map(|id| (id, ["a", "b", "c"])).collect();
    let mut total = 0;
    for round in 0..40 {
        for _ in 0..times {
            total += records.score();
        }
        total += tally(200000 + round);
    }
    println!("{}", total);
}
