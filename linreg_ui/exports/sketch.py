"""Just enough plotting on a Pillow image to draw the GIF, with no browser on the server."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import streamlit
from PIL import Image, ImageColor, ImageDraw, ImageFont

from linreg_core.arrays import Array
from linreg_ui.figures.style import PALETTE
from linreg_ui.words import number

ZOOM = 2  # drawn large and then shrunk, because Pillow does not smooth its lines


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """The page's own typeface. Pillow's built-in one has no accents or minus sign."""
    media = Path(streamlit.__file__).parent / "static" / "static" / "media"
    font = ImageFont.truetype(next(media.glob("SourceSans*Upright*")), size * ZOOM)
    font.set_variation_by_axes([500])
    return font


def ink(colour: str, opacity: float = 1.0) -> tuple[int, ...]:
    return (*ImageColor.getrgb(PALETTE["light"][colour]), round(255 * opacity))


def write(
    image: Image.Image, x: float, y: float, text: str, colour: str = "muted", anchor: str = "mm", size: int = 13
) -> None:
    ImageDraw.Draw(image).text((x * ZOOM, y * ZOOM), " ".join(text.split()), ink(colour), _font(size), anchor)


class Sketch:
    """One plot's area. Drawing on an image of its own clips whatever leaves it."""

    def __init__(self, width: int, height: int, box: list[list[float]], equal: bool = False) -> None:
        self.size = np.array([width, height]) * ZOOM
        self.image = Image.new("RGB", (width * ZOOM, height * ZOOM), "white")
        spans = np.ptp(box, axis=1)
        self.spans = self.size * (spans / self.size).max() if equal else spans
        self.low = np.mean(box, axis=1) - self.spans / 2

    def pixels(self, points: Array) -> Array:
        shares = (np.atleast_2d(points) - self.low) / self.spans - 0.5
        # Far points are pulled in along their own direction, since Pillow's coordinates are small integers.
        shares = shares / np.maximum(np.abs(shares).max(axis=1, keepdims=True) / 200, 1)
        pixels: Array = (0.5 + shares * [1, -1]) * self.size
        return pixels

    def line(self, points: Array, colour: str, width: float, opacity: float = 1.0, dashed: bool = False) -> None:
        """A dashed line must run from left to right."""
        pieces = [self.pixels(points)]
        if dashed:
            across = np.arange(0, self.size[0] // 24 * 24 + 24, 4)
            pieces = list(
                np.column_stack([across, np.interp(across, pieces[0][:, 0], pieces[0][:, 1])]).reshape(-1, 6, 2)[:, :4]
            )
        for piece in pieces:
            ImageDraw.Draw(self.image, "RGBA").line(piece.ravel().tolist(), ink(colour, opacity), round(width * ZOOM))

    def region(self, points: Array, colour: str, opacity: float) -> None:
        ImageDraw.Draw(self.image, "RGBA").polygon(self.pixels(points).ravel().tolist(), ink(colour, opacity))

    def dots(self, points: Array, colour: str, radius: float, hollow: bool = False) -> None:
        pen = ImageDraw.Draw(self.image, "RGBA")
        for centre in self.pixels(points).tolist():
            pen.circle(centre, radius * ZOOM, None if hollow else ink(colour, 0.85), ink(colour), ZOOM)

    def star(self, point: Array, colour: str, name: str) -> None:
        centre, turns = self.pixels(point)[0], np.arange(10) * np.pi / 5
        corners = centre + (ZOOM * np.tile([10, 4.5], 5) * [np.sin(turns), -np.cos(turns)]).T
        ImageDraw.Draw(self.image).polygon(corners.ravel().tolist(), ink(colour))
        write(self.image, centre[0] / ZOOM + 10, centre[1] / ZOOM - 14, name, colour, "lm")

    def label_axes(self, page: Image.Image, left: int, top: int, titles: tuple[str, str]) -> None:
        width, height = self.size / ZOOM
        frame = [left * ZOOM - 1, top * ZOOM - 1, (left + width) * ZOOM, (top + height) * ZOOM]
        ImageDraw.Draw(page).rectangle(frame, outline=ink("muted"))
        for axis in (0, 1):
            power = 10.0 ** math.floor(math.log10(self.spans[axis] / 5))
            stride = next(power * step for step in (1, 2, 5, 10) if power * step >= self.spans[axis] / 5)
            for count in range(
                math.ceil(self.low[axis] / stride), math.floor((self.low + self.spans)[axis] / stride) + 1
            ):
                share, text = (count * stride - self.low[axis]) / self.spans[axis], number(count * stride, 5)
                x, y = (
                    (left + share * width, top + height + 11) if axis == 0 else (left - 5, top + (1 - share) * height)
                )
                write(page, x, y, text, anchor="rm" if axis else "mm", size=11)
        write(page, left + width / 2, top + height + 28, titles[0])
        write(page, left, top - 12, f"↑ {titles[1]}", anchor="lm")
