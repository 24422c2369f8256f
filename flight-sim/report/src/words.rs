//! Numbers for people to read.

/// Four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    let magnitude = if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 };
    if !(-5..9).contains(&magnitude) {
        return format!("{value:.2e}");
    }
    let fixed = format!("{value:.*}", (3 - magnitude).max(0) as usize);
    if fixed.contains('.') {
        fixed.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        fixed
    }
}

/// Such as `41.2 M` or `310 K`.
pub fn count(count: u64) -> String {
    match count {
        1_000_000_000.. => format!("{:.2} G", count as f64 / 1e9),
        1_000_000.. => format!("{:.1} M", count as f64 / 1e6),
        1_000.. => format!("{:.0} K", count as f64 / 1e3),
        _ => count.to_string(),
    }
}

/// A range of seconds, such as `0.18-0.76 s` or `45-160 µs`.
pub fn time([low, high]: [f64; 2]) -> String {
    let (unit, per_second) = match high {
        0.5.. => ("s", 1.0),
        0.001.. => ("ms", 1e3),
        _ => ("µs", 1e6),
    };
    let [low, high] = [low, high].map(|seconds| match seconds * per_second {
        amount @ 10.0.. => format!("{amount:.0}"),
        amount if unit == "s" => format!("{amount:.2}"),
        amount => format!("{amount:.1}"),
    });
    format!("{low}-{high} {unit}")
}

/// Such as `3.42 MiB` or `5.1 KiB`.
pub fn size(bytes: u64) -> String {
    match bytes {
        0x10_0000.. => format!("{:.2} MiB", bytes as f64 / 1_048_576.0),
        1024.. => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{bytes} B"),
    }
}

/// Such as `12,345`.
pub fn whole(count: usize) -> String {
    match count {
        1000.. => format!("{},{:03}", whole(count / 1000), count % 1000),
        _ => count.to_string(),
    }
}

/// Such as `1 frame` or `1,200 frames`.
pub fn several(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(count), if count == 1 { "" } else { "s" })
}

/// Such as `5.2%`.
pub fn percent(fraction: f64) -> String {
    let decimals = if fraction > 0.0 && fraction < 0.01 { 2 } else { 1 };
    format!("{:.decimals$}%", 100.0 * fraction)
}

/// Such as `sol 4` or `sols 4 to 9`.
pub fn sols(sols: impl Iterator<Item = u32> + Clone) -> String {
    match (sols.clone().min().unwrap_or(0), sols.max().unwrap_or(0)) {
        (first, last) if first == last => format!("sol {first}"),
        (first, last) => format!("sols {first} to {last}"),
    }
}

/// A dash for what is not known.
pub fn or_dash<T>(value: Option<T>, words: impl FnOnce(T) -> String) -> String {
    value.map_or("–".into(), words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits_at_any_size() {
        let words = [0.0, 0.000_123_456, -0.5, 99.996, 123_456.7, 1e12].map(number);
        assert_eq!(words, ["0", "0.0001235", "-0.5", "100", "123457", "1.00e12"]);
        assert_eq!([999, 1_002_003].map(whole), ["999", "1,002,003"]);
    }

    #[test]
    fn both_ends_of_a_time_share_the_unit_of_the_slow_one() {
        let words = [[0.18, 0.764], [0.0042, 0.0161], [4.5e-5, 1.6e-4], [9.0, 31.4]].map(time);
        assert_eq!(words, ["0.18-0.76 s", "4.2-16 ms", "45-160 µs", "9.00-31 s"]);
    }
}
