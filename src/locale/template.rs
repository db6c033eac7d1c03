//! Texts with slots. A slot is a name in braces; any other brace is text.

/// Fills every slot in one pass, so that no value is taken for a slot.
pub fn fill(mut template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    while let Some((before, slot, after)) = first_slot(template) {
        filled += before;
        filled += &value(slot).unwrap_or_else(|| format!("{{{slot}}}"));
        template = after;
    }
    filled + template
}

/// The name of each slot with what it holds, if the text is the template filled in.
pub fn slots<'a>(mut template: &'a str, mut text: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let mut slots = Vec::new();
    while let Some((before, slot, after)) = first_slot(template) {
        text = text.strip_prefix(before)?;
        let end = match first_slot(after) {
            Some((between, ..)) => text.find(between)?,
            None => text.strip_suffix(after)?.len(),
        };
        slots.push((slot, &text[..end]));
        text = &text[end..];
        template = after;
    }
    (text == template).then_some(slots)
}

/// The bytes outside the slots.
pub fn fixed_length(template: &str) -> usize {
    fill(template, |_| Some(String::new())).len()
}

fn first_slot(template: &str) -> Option<(&str, &str, &str)> {
    template.match_indices('{').find_map(|(at, _)| {
        let (name, after) = template[at + 1..].split_once('}')?;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        is_name.then_some((&template[..at], name, after))
    })
}
