import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Page:
    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads
        downloads.mkdir()
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
        self.resize(1200)

    def open(self, path):
        self.driver.get(path.as_uri())

    def resize(self, width):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def evaluate(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.evaluate("return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)

    def choose(self, selector, words):
        Select(self.find(selector)).select_by_visible_text(words)

    def press(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def wait(self, condition):
        return WebDriverWait(self.driver, 20, poll_frequency=0.05).until(lambda _: condition())

    def open_cases(self):
        self.evaluate("for (const item of document.querySelectorAll('details')) item.open = true")
        self.wait(lambda: len(self.texts(".case-body")) == len(self.texts("details")))

    def download(self):
        self.find("#download").click()
        return self.wait(lambda: next((file for file in self.downloads.glob("*.jsonl") if file.stat().st_size), None))

    def complaints(self):
        """Script errors and breaches of the page's policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):  # as root it will not start otherwise
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def page(browser, tmp_path):
    shown = Page(browser, tmp_path / "downloads")
    yield shown
    assert shown.complaints() == []
