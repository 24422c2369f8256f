//! The files of one report, and the frame that every page shares.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::sheet::Sheet;
use crate::words::several;

/// Longer lists of frames go on pages of their own, so that any report opens at once.
const CARDS_PER_PAGE: usize = 25;

/// A second guard, after escaping: no script runs and nothing is fetched.
const POLICY: &str = "default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'";

/// A file of the report.
#[derive(Clone, Debug)]
pub struct File {
    /// Its name in the folder.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// A report's first page.
pub struct Page {
    pub title: String,
    /// What a reader must not miss, such as that the data is synthetic.
    pub badges: Vec<&'static str>,
    pub summary: Markup,
    pub sections: Vec<Section>,
}

pub struct Section {
    title: &'static str,
    body: Markup,
}

impl Section {
    pub fn new(title: &'static str, body: Markup) -> Self {
        Self { title, body }
    }

    /// With `more` at its end.
    pub fn and(self, more: Markup) -> Self {
        Self { body: html! { (self.body) (more) }, ..self }
    }

    fn id(&self) -> String {
        self.title.to_lowercase().replace(' ', "-")
    }
}

/// Where the cards of a list, one for each frame, are to be found.
pub struct Deck {
    kind: &'static str,
    /// Empty if the cards are on the first page.
    pages: Vec<String>,
}

impl Deck {
    pub fn id(&self, card: usize) -> String {
        format!("{}-{}", self.kind, card + 1)
    }

    pub fn link(&self, card: usize) -> String {
        let page = self.pages.get(card / CARDS_PER_PAGE).map_or("", String::as_str);
        format!("{page}#{}", self.id(card))
    }
}

pub struct Site<'a> {
    command: &'a str,
    name: &'a mut dyn FnMut(&str, &str) -> String,
    /// The first page, under the command's name: another command may take over `index.html`.
    home: String,
    files: Vec<File>,
    /// Each data file's name, and what it holds.
    data: Vec<(String, String)>,
}

impl<'a> Site<'a> {
    pub fn new(
        command: &'a str,
        json_name: &str,
        name: &'a mut dyn FnMut(&str, &str) -> String,
    ) -> Self {
        let home = name(command, ".html");
        let data = vec![(json_name.into(), "Everything, as --json prints it".into())];
        Self { command, name, home, files: Vec::new(), data }
    }

    /// Adds a CSV table, unless it is empty. `row` says what each of its rows is.
    pub fn sheet(&mut self, stem: &str, row: &str, sheet: Sheet) {
        if sheet.row_count() > 0 {
            let about = format!("{}: one for each {row}", several(sheet.row_count(), "row"));
            let name = (self.name)(&format!("{}-{stem}", self.command), ".csv");
            self.data.push((name.clone(), about));
            self.files.push(File { name, bytes: sheet.csv() });
        }
    }

    pub fn deck(&mut self, kind: &'static str, cards: usize) -> Deck {
        let count = if cards > CARDS_PER_PAGE { cards.div_ceil(CARDS_PER_PAGE) } else { 0 };
        let name = |page| (self.name)(&format!("{}-{kind}s-{page:03}", self.command), ".html");
        Deck { kind, pages: (1..=count).map(name).collect() }
    }

    /// The cards of `items` or, if they need pages of their own, links to those.
    /// `about` gives a page's title and a line on what it holds.
    pub fn deal<T>(
        &mut self,
        deck: &Deck,
        items: &[T],
        badges: &[&str],
        card: impl Fn(&T) -> Markup,
        about: impl Fn(&[T]) -> (String, String),
    ) -> Markup {
        let cards = |page: usize, items: &[T]| {
            html! {
                @for (place, item) in (page * CARDS_PER_PAGE..).zip(items) {
                    article.card id=(deck.id(place)) { (card(item)) }
                }
            }
        };
        if deck.pages.is_empty() {
            return cards(0, items);
        }
        let mut links = Vec::new();
        for (page, (name, items)) in deck.pages.iter().zip(items.chunks(CARDS_PER_PAGE)).enumerate()
        {
            let (title, line) = about(items);
            let turns = html! {
                a href=(self.home) { "Summary" }
                @if page > 0 { a rel="prev" href=(deck.pages[page - 1]) { "Previous" } }
                span { "Page " (page + 1) " of " (deck.pages.len()) }
                @if let Some(next) = deck.pages.get(page + 1) { a rel="next" href=(next) { "Next" } }
            };
            let body = html! { (cards(page, items)) nav { (turns) } };
            let bytes = self.shell(&title, badges, &turns, &body);
            self.files.push(File { name: name.clone(), bytes });
            links.push(html! { a href=(name) { b { (title) } small { (line) } } });
        }
        html! { div.pages { @for link in links { (link) } } }
    }

    pub fn finish(mut self, mut page: Page) -> Vec<File> {
        page.sections.push(Section::new("Data files", html! {
            dl.facts { @for (name, about) in &self.data { dt { a href=(name) { (name) } } dd { (about) } } }
        }));
        let links = html! {
            @for section in &page.sections { a href={ "#" (section.id()) } { (section.title) } }
        };
        let body = html! {
            section #summary { (page.summary) }
            @for section in &page.sections {
                section id=(section.id()) { h2 { (section.title) } (section.body) }
            }
        };
        let bytes = self.shell(&page.title, &page.badges, &links, &body);
        self.files.push(File { name: self.home, bytes: bytes.clone() });
        self.files.push(File { name: (self.name)("index", ".html"), bytes });
        self.files
    }

    fn shell(&self, title: &str, badges: &[&str], links: &Markup, body: &Markup) -> Vec<u8> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (title) " · flight-sim " (self.command) }
                    link rel="icon" href="data:,";
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    header {
                        p.origin { "dropstone " (env!("CARGO_PKG_VERSION")) " · flight-sim " (self.command) }
                        h1 { (title) @for badge in badges { " " span.badge { (badge) } } }
                        nav { (links) }
                    }
                    main { (body) }
                }
            }
        };
        page.into_string().into_bytes()
    }
}
