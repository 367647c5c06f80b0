"""Simulated inspection files with known contents, to judge the reader by.

Written from the trade's habits, without sight of the reader's recognisers. Keep it so: when the reader misreads a
file that a person could read, mend the reader. Change the generator only to add variety or to mend an untrue file.

    records -> clerk (house style) -> layouts -> clutter -> [planter or damage] -> formats -> reader -> judge
"""
