pub(crate) fn masked(text: &str) -> String {
    text.to_owned()
}
