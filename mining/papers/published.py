"""The figures that the hoist paper gives. Its Tables 8 and 9 are `rulebook.LABORATORY`."""

TITLE = "A Fault Diagnosis Method of Mine Hoist Disc Brake System Based on Machine Learning"

# The worked example: attributes A to D, and the class F.
TABLE_3 = {"A": "3122133123", "B": "2131223223", "C": "2122122212", "D": "1312231112", "F": "1100101000"}
# Each row's rank under A, B, C, D and F.
TABLE_4 = [
    (5.5, 3, 4, 3, 8.5),
    (9, 9.5, 9, 9.5, 8.5),
    (2, 7, 4, 3, 3.5),
    (2, 9.5, 4, 7, 3.5),
    (9, 3, 9, 7, 8.5),
    (5.5, 3, 4, 9.5, 3.5),
    (5.5, 7, 4, 3, 8.5),
    (9, 3, 4, 3, 3.5),
    (2, 3, 9, 3, 3.5),
    (5.5, 7, 4, 7, 3.5),
]
TIE_TERMS = (9, 12.5, 30, 12.5)
W = 0.359
SCORES = (0.546, 0.5, 0.785, 0.5)
ROOT = "C"

# Shoe clearance, residual pressure, contact area, disc runout, and the fault.
TABLE_6 = [
    (0.86, 0.43, 85, 0.34, "F1"),
    (2.26, 0.48, 55, 0.15, "F2"),
    (0.79, 0.37, 86, 0.27, "F1"),
    (1.35, 0.54, 85, 0.31, "F5"),
    (2.36, 0.35, 89, 0.25, "F3"),
    (1.37, 0.42, 76, 0.85, "F6"),
    (1.28, 0.21, 91, 0.37, "F4"),
    (2.25, 0.47, 57, 0.16, "F2"),
]
# The accuracy in per cent that its text gives for Table 9.
OVERALL = 95.85
TABLE_10 = {
    "c45": {"nodes": 17, "rules": 9, "build_seconds": 0.06, "accuracy": 85.4, "kappa": 0.9278},
    "kc45": {"nodes": 11, "rules": 7, "build_seconds": 0.02, "accuracy": 95.85, "kappa": 0.9571},
}
