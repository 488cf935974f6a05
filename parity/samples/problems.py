"""Word problems with worked answers, for the chat sample and the eval logs."""

import random
from dataclasses import dataclass

GOODS = ["bolts", "tiles", "jars", "seedlings", "candles", "notebooks", "lenses", "cables", "bricks", "loaves"]
PLACES = ["workshop", "warehouse", "market stall", "school", "greenhouse", "print shop", "bakery", "laboratory"]


@dataclass
class Problem:
    topic: str
    question: str
    steps: list[str]
    expression: str
    answer: int


def stock(rng: random.Random, size: int) -> Problem:
    """Multiply, then subtract."""
    goods, boxes, each = rng.choice(GOODS), rng.randint(3, size), rng.randint(6, size)
    total = boxes * each
    used = rng.randint(2, total - 1)
    return Problem(
        "stock",
        f"A {rng.choice(PLACES)} gets {boxes} boxes of {each} {goods} and uses {used}. How many {goods} are left?",
        [f"The boxes hold {boxes} × {each} = {total} {goods}.", f"Taking away {used} leaves {total - used}."],
        f"{boxes} * {each} - {used}",
        total - used,
    )


def discount(rng: random.Random, size: int) -> Problem:
    """A percentage that comes out whole."""
    price, percent = 20 * rng.randint(2, size), rng.choice([5, 10, 15, 25, 35, 40])
    saved = price * percent // 100
    return Problem(
        "percentages",
        f"An order of {rng.choice(GOODS)} costs {price} euros before a {percent}% discount. What does it cost after?",
        [f"{percent}% of {price} is {saved}.", f"So the price falls to {price} − {saved} = {price - saved}."],
        f"{price} * (100 - {percent}) // 100",
        price - saved,
    )


def journey(rng: random.Random, size: int) -> Problem:
    """Two legs at different speeds."""
    slow, fast, first, second = rng.randint(8, 8 + size), rng.randint(40, 40 + size), *rng.sample(range(2, 9), 2)
    total = slow * first + fast * second
    return Problem(
        "rates",
        f"A parcel travels {first} hours at {slow} km/h, then {second} hours at {fast} km/h. How many km is that?",
        [
            f"The first leg is {first} × {slow} = {slow * first} km.",
            f"The second is {second} × {fast} = {fast * second} km.",
            f"Together they make {total} km.",
        ],
        f"{first} * {slow} + {second} * {fast}",
        total,
    )


def border(rng: random.Random, size: int) -> Problem:
    """The area between two rectangles."""
    width, length = rng.randint(4, size), rng.randint(5, size)
    outer, inner = (width + 2) * (length + 2), width * length
    return Problem(
        "geometry",
        f"A path 1 m wide runs around a {width} m by {length} m lawn. What is the path's area in square metres?",
        [
            f"With the path, the rectangle is {width + 2} by {length + 2}, or {outer} m².",
            f"The lawn takes {inner} m² of that, which leaves {outer - inner}.",
        ],
        f"({width} + 2) * ({length} + 2) - {width} * {length}",
        outer - inner,
    )


def problem(rng: random.Random, size: int = 60) -> Problem:
    """A problem of any topic, whose numbers go up to about `size`."""
    return rng.choice([stock, discount, journey, border])(rng, size)
