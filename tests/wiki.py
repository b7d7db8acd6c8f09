"""A stand-in for the MediaWiki API, after its documentation of generators and `continue`."""

from urllib.parse import parse_qsl, urlsplit

# The real API leaves a page's content for the next reply when a reply grows too large.
CONTENTS_A_REPLY = 30


class Wiki:
    def __init__(self, categories):
        self.categories = categories
        self.requests = []
        self.faults = {}
        """Replies to give instead, by the request's rank."""

    def __call__(self, path, _headers, _body):
        self.requests.append(query := dict(parse_qsl(urlsplit(path).query)))
        if fault := self.faults.get(len(self.requests) - 1):
            return fault
        if query["prop"] == "categoryinfo":
            size = len(self.categories[query["titles"]])
            return 200, {}, {"query": {"pages": [{"categoryinfo": {"pages": size}}]}}
        return 200, {}, self._members(query)

    def _members(self, query):
        members, start = self.categories[query["gcmtitle"]], int(query.get("gcmcontinue", 0))
        end, first = start + min(int(query["gcmlimit"]), 50), int(query.get("rvcontinue", 0))
        pages = [{"pageid": n, "ns": 0, "title": f"Molécule {n}"} for n in members[start:end]]
        for page in pages[first : first + CONTENTS_A_REPLY]:
            content = f"La '''molécule {page['pageid']}''' [[soin|soigne]]."
            page["revisions"] = [{"slots": {"main": {"content": content}}}]
        reply = {"query": {"pages": pages}}
        if first + CONTENTS_A_REPLY < len(pages):
            more = {"gcmcontinue": start, "rvcontinue": first + CONTENTS_A_REPLY}
            return reply | {"continue": more | {"continue": "gcmcontinue||"}}
        if end < len(members):
            return reply | {"continue": {"gcmcontinue": end, "continue": "gcmcontinue||"}}
        return reply | {"batchcomplete": True}
