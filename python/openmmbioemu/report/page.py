import base64
import io
from html import escape
from typing import Any

import openmmbioemu.native as native

from .directory import PAGE, PAGE_PREFIX, PAGE_SUFFIX, ReportDirectory
from .tables import Table, toPlain

MAX_ROW_COUNT, MAX_NAME_COUNT = 200, 5
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.2rem 0 .3rem; font-size: 1.2rem }
p { margin: .3rem 0 .7rem; color: #444; max-width: 52rem; overflow-wrap: anywhere }
div { overflow-x: auto } img { max-width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px }
th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid #ddd }
td:not(:last-child) { white-space: nowrap }
th { border-bottom: 2px solid #888; vertical-align: bottom }
"""


def abbreviate(names: list[str]) -> str:
    omittedCount = len(names) - MAX_NAME_COUNT
    return ", ".join(names[:MAX_NAME_COUNT]) + (f" and {omittedCount} more" if omittedCount > 0 else "")


class Report:
    """Tables, figures and remarks, in the order in which they are added."""

    def __init__(self, title: str, **data: Any) -> None:
        self.title, self.data = title, data
        self.tables: list[Table] = []
        self.remarks: list[str] = []
        self._body: list[str] = []

    def addRemark(self, text: str) -> None:
        self.remarks.append(text)
        self._body.append(f"<p>{escape(text)}</p>")

    def addTable(self, table: Table, show: bool = True) -> None:
        if not table.rows:
            return
        self.tables.append(table)
        if show:
            rows = [("th", table.columns), *(("td", cells) for cells in table.formatRows(MAX_ROW_COUNT))]
            cells = "".join(
                "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>\n" for tag, row in rows
            )
            isTruncated = len(table.rows) > MAX_ROW_COUNT
            more = f" The first {MAX_ROW_COUNT} rows; {table.name}.csv has all." if isTruncated else ""
            self._body.append(
                f"<h2>{escape(table.title)}</h2><p>{escape(table.note + more)}</p><div><table>{cells}</table></div>"
            )

    def addFigure(self, title: str, figure: Any, note: str = "") -> None:
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=160)
        source, width = base64.b64encode(image.getvalue()).decode(), round(96 * figure.get_figwidth())
        self._body.append(f"<h2>{escape(title)}</h2><p>{escape(note)}</p>")
        self._body.append(f'<img alt="{escape(title)}" width="{width}" src="data:image/png;base64,{source}">')

    def write(self, outputDirectory: ReportDirectory) -> None:
        results = {
            "tables": [table.name for table in self.tables],
            "version": native.getVersion(),
            "remarks": self.remarks,
        }
        results |= toPlain(self.data) | {table.name: table.rows for table in self.tables}
        files = {f"{table.name}.csv": table.toCsv() for table in self.tables}
        outputDirectory.replaceReport(results, files | {PAGE: self._renderPage()})
        summary = [table.toText() for table in self.tables[:1]]
        print(*summary, *self.remarks, f"The report is {outputDirectory.path / PAGE}", sep="\n")

    def _renderPage(self) -> str:
        title, body = escape(self.title), "\n".join(self._body)
        return f"{PAGE_PREFIX}{title}</title><style>{STYLE}</style>\n<h1>{title}</h1>\n{body}{PAGE_SUFFIX}"
