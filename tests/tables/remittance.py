"""Writes a balanced 835 of invented claims: remittance.py PATH CLAIMS [CLAIMS_PER_PAYMENT]."""

import json
import random
import sys
from collections import Counter


def money(cents):
    return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}".rstrip("0").rstrip(".")


def claim(number, rng, totals):
    """A claim's segments, and what it pays in cents."""
    lines, charged, paid = [], 0, 0
    for _ in range(rng.randint(1, 3)):
        charge = rng.randint(2_000, 90_000)
        written_off, patient = rng.randint(1, charge // 3), rng.choice([0, 0, 500, 1_250])
        pays = charge - written_off - patient
        lines += [f"SVC*HC:{rng.randint(99202, 99215)}*{money(charge)}*{money(pays)}**1"]
        lines += [f"DTM*472*202608{rng.randint(1, 31):02}", f"CAS*CO*45*{money(written_off)}"]
        lines += [f"CAS*PR*3*{money(patient)}"] * (patient > 0) + [f"AMT*B6*{money(charge - written_off)}"]
        charged, paid = charged + charge, paid + pays
        totals.update(services=1, adjustments=1 + (patient > 0), adjusted=written_off + patient)
    totals.update(claims=1, paid=paid)
    name = rng.choice(["SAMPLE*ADA", "TESTER*BEN", "EXAMPLE*RUTH", "DEMO*CY"])
    head = [f"CLP*{number:08}*1*{money(charged)}*{money(paid)}**12*LM{number:09}*11*1"]
    return head + [f"NM1*QC*1*{name}****MI*M{rng.randrange(10**8):08}"] + lines, paid


def write(path, claims, per_payment=1_000):
    """Gives the rows of each table, and the cents `paid`, `adjusted` and `provider_adjusted`."""
    rng, totals = random.Random(1), Counter()
    with open(path, "w", newline="") as out:
        out.write(f"ISA*00*{'':10}*00*{'':10}*ZZ*{'LARKSPUR':15}*ZZ*{'BIRCHHOLLOW':15}*260914*2130*^*00501*000000001*0*T*:~")
        out.write("GS*HP*LARKSPUR*BIRCHHOLLOW*20260914*2130*1*X*005010X221A1~")
        for number, first in enumerate(range(0, claims, per_payment), 1):
            made = [claim(at, rng, totals) for at in range(first, min(first + per_payment, claims))]
            segments = [
                f"ST*835*{number:04}",
                f"BPR*I*{money(sum(paid for _, paid in made) + 125)}*C*CHK************20260916",
                f"TRN*1*CHK{number:07}*1990001111",
                *["N1*PR*LARKSPUR MUTUAL", "N3*18 QUAY ROAD", "N4*SALEM*OR*97301", "PER*BL*DESK*TE*5035550142"],
                *["N1*PE*BIRCH HOLLOW CLINIC*XX*1987654328", "LX*1"],
                *(segment for own, _ in made for segment in own),
                "PLB*1987654328*20261231*L6*-1.25",
            ]
            out.write("~".join(segments) + f"~SE*{len(segments) + 1}*{number:04}~")
            totals.update(payments=1, provider_adjustments=1, provider_adjusted=-125)
        out.write(f"GE*{totals['payments']}*1~IEA*1*000000001~")
    return totals


if __name__ == "__main__":
    print(json.dumps(write(sys.argv[1], *map(int, sys.argv[2:]))))
