//! A page that shows one case. The program draws it; the harness only knows where its data goes.

use std::any::Any;

use askama::filters::{Html, escape};
use serde::Serialize;

/// Where a page's takes go.
const SLOT: &str = "<!--takes-->";
/// How a take's line begins.
pub(crate) const TAKE: &str = r#"<script type="application/json" class="take" "#;

/// Whatever a run gave to [`Record::show`](crate::Record::show), in order, and then a
/// [`Breach`](crate::Breach) for each figure that it broke.
#[derive(Debug, Default)]
pub struct Shown(pub(crate) Vec<Box<dyn Any + Send + Sync>>);

impl Shown {
    /// Those of one type.
    pub fn all<T: Any>(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(|thing| thing.downcast_ref())
    }
}

/// A page, and one *take* for it to draw: the data of one run.
///
/// The take goes where the page has `<!--takes-->`, as JSON in a `<script class="take">` whose
/// `data-caption` says which run it is. In a diff there are two, A's and then B's, to be overlaid.
#[derive(Clone, Debug)]
pub struct View {
    page: &'static str,
    take: String,
}

impl View {
    /// # Panics
    ///
    /// If the page has no `<!--takes-->`, or the take cannot be written as JSON.
    pub fn new(page: &'static str, take: &impl Serialize) -> Self {
        assert!(page.contains(SLOT), "a view's page needs {SLOT}");
        let json = serde_json::to_string(take).expect("a take is plain data");
        // So that no text in it can end the script.
        View { page, take: json.replace('<', "\\u003c") }
    }

    /// The whole file.
    pub fn html(&self, caption: &str) -> String {
        let Ok(caption) = escape(caption.replace(char::is_control, " "), Html);
        let take = format!("\n{TAKE}data-caption=\"{caption}\">{}</script>\n", self.take);
        self.page.replacen(SLOT, &take, 1)
    }
}

/// B's page with A's take before its own. `None` unless both have one.
pub(crate) fn overlaid(a: &str, b: &str) -> Option<String> {
    let take = a.lines().find(|line| line.starts_with(TAKE))?;
    let (before, after) = b.split_at(b.find(&format!("\n{TAKE}"))?);
    Some(format!("{before}\n{take}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "<body><!--takes--></body>";

    #[test]
    fn no_text_in_a_take_or_a_caption_becomes_markup() {
        let text = "\"></script>\n<script>alert(1)</script><!--";
        let html = View::new(PAGE, &text).html(text);
        assert_eq!((html.matches('<').count(), html.lines().count()), (4, 3), "{html}");
        let json = html.split_once("\">\"").unwrap().1.split_once("</script>").unwrap().0;
        assert_eq!(serde_json::from_str::<String>(&format!("\"{json}")).unwrap(), text);
    }

    #[test]
    fn an_overlay_has_the_take_of_a_and_then_that_of_b() {
        let [a, b] = [1, 2].map(|take| View::new(PAGE, &take).html("run"));
        let both = overlaid(&a, &b).unwrap();
        assert!(both.find(">1<").unwrap() < both.find(">2<").unwrap(), "{both}");
        assert_eq!(overlaid(PAGE, &b), None);
    }
}
