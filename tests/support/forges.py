"""GitHub's and GitLab's APIs on loopback, as far as the action and the recipes use them."""

import hashlib
import io
import itertools
import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "ghs_scripted"
BOT = "github-actions[bot]"


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def records_in(project):
    """The files of calibration/, each with its hash, by their paths in the repository."""
    files = project.root.glob("**/calibration/*")
    return {file.relative_to(project.root): hashlib.sha1(file.read_bytes()).hexdigest() for file in files}


def listing(records, folder, hash_member):
    """A folder of one commit, as either API gives it."""
    found = [{"name": path.name, hash_member: blob} for path, blob in records.items() if str(path.parent) == folder]
    return (200, found) if found else (404, {"message": "Not Found"})


class Server:
    """`answer(method, path, query, headers, body)` gives a status, a body and perhaps headers."""

    def __init__(self, answer):
        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                address = urlsplit(self.path)
                sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
                query = dict(parse_qsl(address.query))
                status, body, *headers = answer(self.command, address.path, query, self.headers, sent)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in [*headers, ("Content-Length", len(body))]:
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PATCH = do_DELETE = handle_any

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


def page_of(items, query):
    size = min(int(query.get("per_page", 30)), 100)
    return items[(int(query.get("page", 1)) - 1) * size :][:size]


class GitHub(Server):
    """The repository acme/app, with the id 1, the default branch `trunk` and the pull request 7."""

    def __init__(self, project):
        super().__init__(self.answer)
        self.project, self.private = project, True
        self.base_records = None  # those of the pull request's base, where they differ from the project's
        self.pull = {"number": 7, "head": {"sha": ""}, "labels": [], "merged_at": None}
        self.ids = itertools.count(1000)
        self.runs, self.artifacts, self.comments = [], [], []
        self.caches = []  # (ref, key, path, files), oldest first
        self.history = {"tip"}  # the default branch's commits
        self.refuses = lambda method, path: None  # or a status
        self.before_post = lambda: None
        self.storage_saw = []

    def start_run(self, event="push", branch="trunk", repository=1, workflow=1, on_branch=True):
        number = next(self.ids)
        run = {"id": number, "run_number": number, "run_attempt": 1, "workflow_id": workflow, "event": event}
        run |= {"head_branch": branch, "head_sha": f"{number:040x}", "head_repository": {"id": repository}}
        self.runs.insert(0, run | {"conclusion": None, "html_url": f"{self.url}/runs/{number}"})
        if event == "pull_request":
            self.pull["head"] = {"sha": run["head_sha"]}
        if on_branch:
            self.history.add(run["head_sha"])
        return self.runs[0]

    def add_artifact(self, run, name, files, expired=False):
        self.artifacts.append({"id": next(self.ids), "name": name, "expired": expired, "run": run["id"], "zip": files})
        return self.artifacts[-1]

    def add_comment(self, login, body):
        self.comments.append({"id": next(self.ids), "user": login and {"login": login}, "body": body})
        return self.comments[-1]

    def answer(self, method, path, query, headers, body):
        if found := re.fullmatch(r"/storage/(\d+)", path):
            self.storage_saw.append(headers["Authorization"])
            return 200, zipped(next(one["zip"] for one in self.artifacts if one["id"] == int(found[1])))
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if status := self.refuses(method, path):
            return status, {"message": "Resource not accessible by integration"}
        if path == "/graphql":
            return 200, {"data": {"viewer": {"login": BOT}}}
        path = path.removeprefix("/repos/acme/app")
        return (
            self.about_comments(method, path, query, body) if "/issues/" in path else self.about_repository(path, query)
        )

    def about_repository(self, path, query):
        match path.split("/")[1:]:
            case []:
                return 200, {"id": 1, "default_branch": "trunk"}
            case ["branches", "trunk"]:
                return 200, {"commit": {"sha": "tip"}}
            case ["compare", commits] if commits.endswith("...tip") and not commits.startswith("unrelated"):
                return 200, {"status": "ahead" if commits.split(".")[0] in self.history else "diverged"}
            case ["git", "commits", _]:
                return 200, {"parents": [{"sha": "base"}, self.pull["head"]]}
            case ["contents", *folder]:
                is_base = query["ref"] == "base" and self.base_records is not None
                return listing(self.base_records if is_base else records_in(self.project), "/".join(folder), "sha")
            case ["pulls", "7"]:
                return 200, self.pull
            case ["commits", _, "pulls"]:
                return 200, [self.pull]
            case ["actions", "runs", run]:
                return 200, next(one for one in self.runs if one["id"] == int(run))
            case ["actions", "workflows", workflow, "runs"]:
                wanted = {"workflow_id": int(workflow), "head_branch": query.get("branch")}
                wanted["conclusion"] = query.get("status")
                runs = [run for run in self.runs if all(value in (None, run[key]) for key, value in wanted.items())]
                return 200, {"workflow_runs": page_of(runs, query)}
            case ["actions", "runs", run, "artifacts"]:
                kept = [one | {"zip": None} for one in self.artifacts if one["run"] == int(run)]
                return 200, {"artifacts": page_of(kept, query)}
            case ["actions", "artifacts", artifact, "zip"]:
                return 302, b"", ("Location", f"{self.url}/storage/{artifact}")
        return 404, {"message": "Not Found"}

    def about_comments(self, method, path, query, body):
        if body and len(body["body"]) > 65536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}
        if (method, path) == ("GET", "/issues/7/comments"):
            return 200, page_of(self.comments, query)
        if (method, path) == ("POST", "/issues/7/comments"):
            self.before_post()
            return 201, self.add_comment(BOT, body["body"])
        for comment in self.comments:
            if (method, path) == ("PATCH", f"/issues/comments/{comment['id']}"):
                comment.update(body)
                return 200, comment
            if (method, path) == ("DELETE", f"/issues/comments/{comment['id']}"):
                self.comments.remove(comment)
                return 204, b""
        return 404, {"message": "Not Found"}
