"""Writes an invented table of card payments, of which about 3% are fraud, as CSV."""

import csv
import random
import sys
from datetime import datetime, timedelta


def payment(index: int, rng: random.Random) -> dict[str, object]:
    fraud = rng.random() < 0.03
    time = datetime(2026, 3, 1) + timedelta(minutes=17 * index + rng.randrange(17))
    channel_weights = (1, 6, 3) if fraud else (5, 3, 2)
    distance = rng.lognormvariate(3.6 if fraud else 1.8, 0.9)
    return {
        "customer_id": f"{rng.randrange(900):05d}",
        "event_timestamp": time.isoformat(),
        "amount": f"{rng.lognormvariate(4.9 if fraud else 3.4, 0.7):.2f}",
        "distance_km": "" if rng.random() < 0.05 else f"{distance:.1f}",
        "payments_today": 1 + int(rng.expovariate(0.25 if fraud else 0.8)),
        "channel": rng.choices(("store", "web", "app"), channel_weights)[0],
        "label": "fraud" if fraud else "ok",
    }


def main() -> None:
    rng = random.Random(0)
    rows = [payment(index, rng) for index in range(5000)]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
