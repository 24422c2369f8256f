//! Headless Chromium, driven through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A phone's screen.
pub const WIDTH_PX: u32 = 390;

/// Chromium reads commands on descriptor 3 and answers on 4.
const START: &str =
    r#"exec "$(command -v chromium || command -v chromium-browser)" "$@" 3<&0 4>&1 >&2"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";

const SURVEY: &str = r#"(async () => {
    const all = selector => [...document.querySelectorAll(selector)];
    const decoded = await Promise.allSettled(all("img").map(img => (img.loading = "eager", img.decode())));
    const isActive = it => it.matches("script, iframe, object, embed")
        || it.getAttributeNames().some(name => name.startsWith("on"));
    return {
        text: document.body.innerText,
        active_elements: all("*").filter(isActive).length,
        pictures: decoded.length,
        broken_pictures: decoded.filter(it => it.status != "fulfilled").length,
        width_px: document.documentElement.scrollWidth,
        addresses: all("[href], [src]").map(it => it.href || it.src),
    };
})()"#;

/// What a loaded page holds.
#[derive(Deserialize)]
pub struct Page {
    pub text: String,
    pub active_elements: usize,
    pub pictures: usize,
    pub broken_pictures: usize,
    pub width_px: u32,
    /// All that it links to or asked for.
    pub addresses: Vec<String>,
}

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        // Chromium refuses to start as root with its sandbox.
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut process = (Command::new("sh").args(["-c", START, "sh"]))
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, answers, session: None, events: Vec::new(), _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        let screen =
            json!({ "width": WIDTH_PX, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        // The page must be harmless without the help of its content security policy.
        browser.call("Page.setBypassCSP", json!({ "enabled": true }));
        browser.call("Page.enable", json!({}));
        browser.call("Network.enable", json!({}));
        browser
    }

    pub fn open(&mut self, address: &str) -> Page {
        self.events.clear();
        self.call("Page.navigate", json!({ "url": address }));
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
        let survey = json!({ "expression": SURVEY, "awaitPromise": true, "returnByValue": true });
        let mut page =
            Page::deserialize(&self.call("Runtime.evaluate", survey)["result"]["value"]).unwrap();
        let requests = self.events.iter().filter_map(|it| it["params"]["request"]["url"].as_str());
        let requests: Vec<_> = requests.map(String::from).collect();
        assert_eq!(requests[0], address);
        page.addresses.extend(requests);
        page
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let mut message = self.receive();
            if message.get("id").is_some() {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// A browser that has gone shows when its answer is read.
    fn send(&mut self, method: &str, params: Value) {
        let mut message = json!({ "id": 1, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let _ = self.process.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes());
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "chromium does not answer: is it on the PATH?");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert_ne!(message["method"], "Page.javascriptDialogOpening", "a script ran");
        message
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}
