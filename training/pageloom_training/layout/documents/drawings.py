"""Pictures, charts and diagrams, whose labels are no table however well they line up."""

import math
from collections.abc import Callable
from html import escape

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.parts import Drawing, Run

_PIXELS = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAFklEQVR4nGM8ceIEAwMDEwMDAwMDAwAZCAJcpaAd"
    "0gAAAABJRU5ErkJggg=="
)
PICTURE_GROUND = f"background:url({_PIXELS}) 0 0/100% 100% no-repeat"
_COLORS = ("#4472c4", "#ed7d31", "#a5a5a5", "#ffc000", "#70ad47")


def picture(width: float, height: float, style: str = "") -> Drawing:
    return Drawing(
        f'<img src="{_PIXELS}" style="width:{width}pt;height:{height}pt;display:block;{style}">', height
    )


class _Canvas:
    def __init__(self, author: Author, width: float, height: float) -> None:
        self.author, self.rng, self.width, self.height = author, author.rng, width, height
        self.size = min(author.font.size * author.rng.uniform(0.55, 1.05), height / 11)
        self.color = Run("", author.font, author.mark(Role.FIGURE)).color
        self.texts: list[str] = []
        self.shapes: list[str] = []

    def text(
        self, x: float, y: float, text: str, anchor: str = "middle", turn: int = 0, scale: float = 1
    ) -> None:
        place = f'transform="translate({x:.1f} {y:.1f}) rotate({turn})" text-anchor="{anchor}"'
        weight = "bold" if scale > 1 and self.author.chance(0.6) else "normal"
        self.texts.append(
            f'<text {place} font-size="{self.size * scale:.1f}" font-weight="{weight}">{escape(text)}</text>'
        )

    def box(self, x: float, y: float, width: float, height: float, fill: str, more: str = "") -> None:
        self.shapes.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}" {more}/>'
        )

    def path(self, points: list[tuple[float, float]], color: str = "#444") -> None:
        steps = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.shapes.append(f'<polyline points="{steps}" fill="none" stroke="{color}" stroke-width=".7"/>')

    def legend(self, x: float, y: float, count: int, is_level: bool) -> None:
        for n in range(count):
            self.box(x, y - 0.6 * self.size, 0.6 * self.size, 0.6 * self.size, _COLORS[n % 5])
            self.text(x + self.size, y, self.author.words.title(1, 1 + (not is_level))[:14], "start")
            x, y = (x + 9 * self.size, y) if is_level else (x, y + 1.5 * self.size)


def _chart(canvas: _Canvas, left: float, right: float) -> None:
    author, rng, em = canvas.author, canvas.rng, canvas.size
    form, series, has_key = (
        author.pick("bars", "bars", "lines", "points"),
        rng.randint(1, 3),
        author.chance(0.5),
    )
    top, bottom, left = 2.5 * em, canvas.height - (3 + 2 * has_key) * em, left + 5 * em
    ticks, step, unit = rng.randint(3, 8), author.pick(1, 5, 10, 0.2, 500, 20000), author.pick("", "", "%")
    has_grid, slots = author.chance(0.55), rng.randint(3, max(min(int((right - left) / em / 3.5), 14), 3))
    for n in range(ticks + 1):
        y = bottom - (bottom - top) * n / ticks
        canvas.text(left - 0.5 * em, y + 0.3 * em, f"{n * step:,.6g}{unit}", "end")
        canvas.path([(left, y), (right if has_grid or not n else left - 2, y)], "#bbb")
    canvas.path(
        [(left, top), (left, bottom), *[(right, bottom), (right, top), (left, top)] * author.chance(0.4)]
    )
    pitch, is_named, has_values = (right - left) / slots, author.chance(0.45), author.chance(0.35)
    turn = author.pick(0, -45, -90) if is_named else 0
    for n in range(slots):
        name = author.words.title(1, 1)[: 6 if turn else int(pitch / em * 1.7)] if is_named else str(2010 + n)
        canvas.text(left + pitch * (n + 0.5), bottom + 1.2 * em, name, "end" if turn else "middle", turn)
    for line in range(series):
        points = [(left + pitch * (n + 0.5), rng.uniform(top + em, bottom - 2)) for n in range(slots)]
        canvas.path(points, _COLORS[line]) if form == "lines" else None
        for x, y in points:
            if form == "bars":
                x += pitch * 0.7 * ((line + 0.5) / series - 0.5)
                canvas.box(x - pitch * 0.33 / series, y, pitch * 0.66 / series, bottom - y, _COLORS[line])
            elif form == "points":
                canvas.box(x - 2, y - 2, 4, 4, _COLORS[line], 'rx="2"')
            canvas.text(x, y - 2, str(rng.randint(1, 99))) if has_values else None
    if has_key:
        canvas.legend(left, canvas.height - 0.5 * em, series, is_level=True)
    if author.chance(0.5):
        canvas.text(left - 4 * em, (top + bottom) / 2, author.words.title(1, 3), turn=-90)
    if author.chance(0.4):
        canvas.text((left + right) / 2, 1.4 * em, author.words.title(1, 4), scale=author.pick(1, 1.3))


def _ranking(canvas: _Canvas, left: float, right: float) -> None:
    author, em = canvas.author, canvas.size
    count, start = canvas.rng.randint(3, max(int(canvas.height / em / 1.8), 3)), left + (right - left) * 0.35
    pitch, amount = (canvas.height - 2 * em) / count, author.words.amounts()
    for n in range(count):
        length, y = canvas.rng.uniform(0.05, 0.8) * (right - start), pitch * (n + 0.5)
        for line in range(1 + (pitch > 2.3 * em and author.chance(0.4))):
            name = author.words.title(1, 6)[: int((start - left) / em * 1.7)]
            canvas.text(start - 4, y + (0.3 + line) * em, name, "end")
        canvas.box(start, y - 0.3 * pitch, length, 0.6 * pitch, _COLORS[0])
        canvas.text(start + length + 3, y + 0.3 * em, amount(), "start") if count % 3 else None
    for n in range(5 * (count % 2)):
        canvas.text(
            start + (right - start) * n / 4.4,
            canvas.height - 0.5 * em,
            str(20 * n),
            turn=-90 * (count % 5 == 0),
        )


def _pie(canvas: _Canvas, left: float, right: float) -> None:
    radius, count = min(canvas.height, right - left) * 0.33, canvas.rng.randint(2, 6)
    x, y = left + (right - left) * 0.4, canvas.height / 2
    canvas.shapes.append(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{_COLORS[0]}"/>')
    reach = canvas.author.pick(0.65, 1.25)
    for n in range(count):
        angle = (n + canvas.rng.random() / 2) / count * math.tau
        text = f"{canvas.author.words.title(1, 1) * (reach > 1)} {canvas.rng.randint(2, 60)}%"
        canvas.text(x + reach * radius * math.cos(angle), y + reach * radius * math.sin(angle), text)
    if reach < 1:
        canvas.legend(x + 1.2 * radius, y - count * 0.7 * canvas.size, count, is_level=False)


def _diagram(canvas: _Canvas, left: float, right: float) -> None:
    author, rng, em = canvas.author, canvas.rng, canvas.size
    across, down = (
        rng.randint(2, max(int((right - left) / em / 9), 2)),
        rng.randint(1, max(int(canvas.height / em / 5), 1)),
    )
    wide, high, last = (right - left) / across, canvas.height / down, None
    outline = f'stroke="#333" stroke-width=".7" rx="{author.pick(0, 0, 4, 30)}"'
    fill, is_loose = author.pick("none", "#dde6f5"), author.chance(0.3)
    for n in (n for n in range(across * down) if n < 2 or author.chance(0.75)):
        x = left + wide * (n % across + 0.5 + is_loose * rng.uniform(-0.12, 0.12))
        y, lines = high * (n // across + 0.5 + is_loose * rng.uniform(-0.15, 0.15)), rng.randint(1, 3)
        canvas.box(x - 0.37 * wide, y - 2 * em, 0.74 * wide, 4 * em, fill, outline)
        for line in range(lines):
            canvas.text(
                x, y + (line - lines / 2 + 0.8) * 1.15 * em, author.words.title(1, 3)[: int(wide / em * 1.2)]
            )
        if last:
            end = (x - 0.37 * wide, y)
            canvas.path([last, end, (end[0] - 4, y - 3), (end[0] - 4, y + 3), end])
        last = (x + 0.37 * wide, y) if n % across < across - 1 else None


def _scattered(canvas: _Canvas, left: float, right: float) -> None:
    """A map, or a drawing with its parts named."""
    rng = canvas.rng
    points = [
        (rng.uniform(left + 20, right - 20), rng.uniform(10, canvas.height - 5))
        for _ in range(rng.randint(4, 30))
    ]
    canvas.path(points)
    for x, y in points:
        canvas.text(
            x, y, canvas.author.pick(canvas.author.words.title(1, 2), canvas.author.words.letters(1, 2))
        )


def figure(author: Author, width: float) -> Drawing:
    rng = author.rng
    width = width * rng.uniform(0.55, 1) if width > 300 else width
    height, margin = rng.uniform(70, 230), author.pick("6pt auto", "6pt auto", "6pt 0")
    if author.chance(0.25):
        return picture(width, height, f"margin:{margin}")
    canvas = _Canvas(author, width, height)
    draw: Callable[[_Canvas, float, float], None] = author.pick(
        *[_chart] * 4, _ranking, _ranking, _pie, _diagram, _diagram, _scattered
    )
    panels = 2 if width > 350 and author.chance(0.25) else 1
    for n in range(panels):
        draw(canvas, width * n / panels + 2, width * (n + 1) / panels - 6)
    if author.chance(0.25):  # as OCR finds the labels in a picture
        canvas.shapes = [
            f'<image href="{_PIXELS}" width="{width}" height="{height}" preserveAspectRatio="none"/>'
        ]
    elif author.chance(0.3):
        canvas.box(0.5, 0.5, width - 1, height - 1, "none", 'stroke="#999"')
    texts = f'<g fill="#{canvas.color:06x}" font-family="{author.other_family}">{"".join(canvas.texts)}</g>'
    style = f"width:{width}pt;height:{height}pt;display:block;margin:{margin}"
    return Drawing(
        f'<svg viewBox="0 0 {width} {height}" style="{style}">{"".join(canvas.shapes)}{texts}</svg>', height
    )
