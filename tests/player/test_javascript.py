"""The player's logic, run by Node: its own unit tests, and the places where it must agree with Python."""

import base64
import io
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from linreg_ui.player.assets import WEB
from linreg_ui.player.wire import encode
from linreg_ui.text.numbers import number
from tests.conftest import unavailable


def node(*arguments, given=""):
    program = shutil.which("node") or unavailable("Skipped the JavaScript's unit tests: node is missing")
    done = subprocess.run([program, *arguments], input=given, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def evaluate(module, expression, given):
    """The value of a JavaScript expression, in which `module` and `given` are defined."""
    script = f"""
        import * as module from "{(WEB / module).as_uri()}";
        import {{ json }} from "node:stream/consumers";
        const given = await json(process.stdin);
        console.log(JSON.stringify({expression}));"""
    return json.loads(node("--input-type=module", "--eval", script, given=json.dumps(given)))


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name)
def test_unit_tests_pass(path):
    assert "\nok 1 " in node("--test", "--test-reporter=tap", path)


def test_both_languages_write_every_number_alike():
    random = np.random.default_rng(0)
    signs = random.choice([-1, 1], 3000)
    anywhere = signs * 10 ** random.uniform(-300, 300, 3000)
    everyday = signs * 10 ** random.uniform(-6, 9, 3000)
    ties = signs * (random.integers(0, 10_000, 3000) + 0.5) / 10.0 ** random.integers(-3, 8, 3000)
    carries = [lead * 10.0**power for lead in (1, 0.95, 0.9995, 0.99995, 0.9999995) for power in range(-7, 17)]
    values = [0.0, -0.0, 5e-324, *np.concatenate([anywhere, everyday, ties, carries]).tolist()]
    cases = [(value, digits) for value in values for digits in (1, 2, 3, 4, 6, 7, 12, 15)]
    written = evaluate("numbers.js", "given.map((pair) => module.format(...pair))", cases)
    assert [(case, text) for case, text in zip(cases, written, strict=True) if text != number(*case)] == []


def test_the_player_reads_what_python_encodes():
    message = {
        "bits": np.array([1, 0, 255], np.uint8),
        "cube": np.arange(12, dtype=np.float32).reshape(2, 3, 2) / 4,
        "columns": np.array([[0.1, -1e300], [3, 4]]).T,
        "none": np.empty((0, 2)),
        "name": "é ×10⁻⁵",
    }
    plain = "(_, item) => ArrayBuffer.isView(item) ? [...item] : item"
    # One byte is put in front, because a host may hand over bytes that start anywhere in their buffer.
    reading = f"JSON.stringify(module.decode(Uint8Array.from([0, ...given]).subarray(1)), {plain})"
    read = json.loads(evaluate("wire.js", reading, list(encode(message))))
    assert read == {name: np.asarray(value).tolist() for name, value in message.items()}


@pytest.mark.parametrize("size", [(1, 1), (17, 15), (300, 200)])
def test_pillow_reads_back_every_pixel_of_a_gif(size):
    """Noise fills the compressor's table many times over, and a repeated frame leaves nothing to draw."""
    colours = np.array([[255, 255, 255, 255], [196, 74, 0, 255], [0, 103, 165, 255], [28, 36, 48, 255]])
    frames = colours[np.random.default_rng(1).integers(0, 4, (3, *size[::-1]))][[0, 1, 1, 2]]
    writing = """await (async ({ size, colours, frames }) => {
        const gif = new module.Gif(...size, colours);
        for (const frame of frames) gif.add(frame, 10);
        return Buffer.from(await gif.finish().arrayBuffer()).toString("base64");
    })(given)"""
    given = {"size": size, "colours": colours[:, :3].tolist(), "frames": frames.reshape(4, -1).tolist()}
    image = Image.open(io.BytesIO(base64.b64decode(evaluate("gif.js", writing, given))))
    np.testing.assert_array_equal([frame.convert("RGBA") for frame in ImageSequence.Iterator(image)], frames)
    assert (image.info["duration"], image.info["loop"]) == (100, 0)
