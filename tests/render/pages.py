"""A page as a reader without JavaScript gets it, through the standard library's parser."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

HOSTILE = (
    """</script></title></pre>"'><img id=planted src=planted.png onerror="window.planted=1">"""
    "<script>window.planted=1</script>{{ 7 * 7 }}&lt;<!--"
)
_VOID = ("meta", "link", "input", "img")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self._builder = source, TreeBuilder()
        self.feed(source)
        self.root = self._builder.close()

    def handle_starttag(self, tag, attrs):
        self._builder.start(tag, dict(attrs))
        if tag in _VOID:
            self._builder.end(tag)

    def handle_endtag(self, tag):
        assert self._builder.end(tag).tag == tag, f"</{tag}> closes another element"

    def handle_data(self, data):
        self._builder.data(data)

    def all(self, path):
        return self.root.findall(f".//{path}")

    def texts(self, path):
        return list(map(text_of, self.all(path)))

    @property
    def text(self):
        return self.texts("main")[0]

    @property
    def conclusions(self):
        return self.texts("section[@id='conclusions']")[0]

    def under(self, heading):
        """The element that follows a heading."""
        siblings = [child for section in self.all("section") for child in section]
        return next(siblings[at + 1] for at, each in enumerate(siblings) if each.tag == "h3" and each.text == heading)

    def table(self, heading):
        return [list(map(text_of, row)) for row in self.under(heading).iter("tr")]

    def plot(self, heading):
        """Each row's name, and the start, point and end of each interval as drawn."""
        return [
            (text_of(row[0]), [_interval(track[at], track[at + 1]) for at in range(len(track)) if _is_bar(track[at])])
            for row in self.under(heading).findall("div[@class='row']")
            for track in [row.find("div/svg")]
        ]


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def _is_bar(element):
    return element.get("class").startswith("interval")


def _interval(line, point):
    return tuple(float(value.removesuffix("%")) / 100 for value in (line.get("x1"), point.get("x"), line.get("x2")))
