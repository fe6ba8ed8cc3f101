"""seeds.py PARSER FOLDER: writes small files for the fuzzer to start from."""

import io
import json
import sys
from pathlib import Path

import numpy as np

ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
OVAL = np.c_[30 * np.cos(ANGLES), 12 * np.sin(ANGLES)].round(1)
EIGHT = np.c_[90 * np.cos(ANGLES + 0.1), 40 * np.sin(2 * ANGLES + 0.2)].round(1)


def csv_seeds():
    for points in (OVAL, EIGHT, OVAL + 5e6):
        rows = "".join(f"{x:.1f},{y:.1f},2,3.5\n" for x, y in points)
        yield rows.encode()
        yield f"Title\r\n# x_m,y_m,w_tr_right_m,w_tr_left_m\r\n{rows}".encode("utf-16")
        yield ('"X (m)";Y;right_width;left_width\n' + rows.replace(",", ";").replace(".", ",")).encode("utf-8-sig")
    for points, rise in ((OVAL, 1), (EIGHT, 1), (EIGHT, 9)):
        rows = "".join(f"{x},{y},{rise * np.sin(t):.1f},4,2\n" for (x, y), t in zip(points, ANGLES))
        yield ("x,y,z,width,bank_deg\n" + rows).encode()
    drive = np.arange(0, 14, 0.2)
    fixes = np.c_[9 + np.cos(drive) / 1e3, 45 + np.sin(drive) / 1e3, np.arange(len(drive)) % 3 + 9 * np.sin(drive)]
    yield ("lon,lat,alt\n" + "".join(f"{x:.5f},{y:.5f},{z:.0f}\n" for x, y, z in fixes)).encode()
    laps = np.concatenate([OVAL + 0.1 * lap for lap in range(4)])[3:]
    yield (
        "t,GPS Lat,gps_lon\ns,deg,deg\n0,,\n" + "".join(f"1,{45 + y / 1e4:.5f},{9 + x / 1e4:.5f}\n" for x, y in laps)
    ).encode()
    for shift in (0, 5):
        rows = "".join(f"{x:.0f},{y:.0f},{a},{b}\n" for (x, y), (a, b) in zip(0.7 * OVAL, np.roll(OVAL, shift, axis=0)))
        yield ("left_x,left_y,right_x,right_y\n" + rows).encode()
    yield "".join(f"{s}; {x}; {y}; 0; 0; 0; 0\n" for s, (x, y) in enumerate(OVAL)).encode()
    yield ("lon\tlat\twidth\n" + "".join(f"{9 + x / 1e4:.5f}\t{45 + y / 1e4:.5f}\t4\n" for x, y in OVAL)).encode()
    for blue, yellow in ((0.8 * OVAL, OVAL), (EIGHT, EIGHT + (1, 3))):
        cones = [("blue", blue), ("yellow", yellow), ("big_orange", yellow[:2]), ("car_start", blue[:1])]
        rows = "".join(
            f"{tag},{x:.1f},{y:.1f},0,0,{k % 2},{1 - k % 2}\n" for tag, at in cones for k, (x, y) in enumerate(at)
        )
        for header in ("", "tag,x,y,direction,x_variance,y_variance,xy_covariance\n", "cone_type,X,Y,Z,std_X,right,left\n"):
            yield (header + rows).encode()


def npy_seeds():
    road = np.c_[OVAL, 0.9 * OVAL, 1.1 * OVAL][[*range(len(OVAL)), 0]]
    for array in (road, road.astype(">f4"), np.asfortranarray(road), EIGHT, EIGHT.astype("<f4")):
        file = io.BytesIO()
        np.save(file, array)
        yield file.getvalue()


def pgm_seeds():
    x, y = np.meshgrid(np.arange(-15, 16), np.arange(-12, 13))
    radius = np.hypot(x, 1.2 * y)
    for free in ((radius > 6) & (radius < 13), (abs(radius - 5) > 0.8) & (abs(radius - 12) > 0.8)):
        yield b"P5\n# a\n31 25\n255\n" + (254 * free).astype("u1").tobytes()
        yield b"P5 31 25 999\n" + (999 * free).astype(">u2").tobytes()
        yield b"P2 31 25 1\n" + " ".join(map(str, free.astype(int).ravel())).encode()


def xml_seeds():
    inner, outer = ((size * OVAL / 1e4 + (9, 45)).round(5)[[*range(16), 0]] for size in (0.7, 1))
    points = "".join(f'<trkpt lat="{y}" lon="{x}"/>' for x, y in outer)
    yield f"<gpx><trk><name>a</name><trkseg>{points}</trkseg></trk></gpx>".encode()
    parts = (outer[:7], outer[6:], inner, outer)
    first, rest, *rings = (f"<coordinates>{' '.join(f'{x},{y},0' for x, y in part)}</coordinates>" for part in parts)
    for shapes in (
        [f"<LineString>{line}</LineString>" for line in (first, rest)],
        ["<Polygon>" + "".join(f"<LinearRing>{ring}</LinearRing>" for ring in rings) + "</Polygon>"],
        ["<gx:Track>" + "".join(f"<gx:coord>{x} {y} 0</gx:coord>" for x, y in outer) + "</gx:Track>"],
    ):
        yield ("<kml>" + "".join(f"<Placemark><name>b</name>{shape}</Placemark>" for shape in shapes) + "</kml>").encode()


def yaml_seeds():
    left, right = (0.8 * OVAL).round(1).tolist(), OVAL.tolist()
    yield f"cones_left: {left}\ncones_right: {right}\nstarting_pose_cg: [27, 0, 1]\n".encode()
    lists = ("".join(f"  - position: {cone}\n" for cone in side) for side in (left, right))
    yield "track:\n  start:\n    position: [27, 0]\n  left:\n{}  right:\n{}".format(*lists).encode()
    yield b"image: a.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\nfree_thresh: 0.2\nmode: raw\n"


def json_seeds():
    yield json.dumps(dict(zip(("X_i", "Y_i", "X_o", "Y_o"), np.c_[0.8 * OVAL, OVAL].round(1).T.tolist()))).encode()
    yield json.dumps({"wpnts": [{"x_m": x, "y_m": y, "d_left": 1, "d_right": 2} for x, y in OVAL]}).encode()
    ring = (OVAL / 1e4).round(5)[[*range(16), 0]].tolist()
    ways = [("a", ring[9:]), ("a", ring[:10]), ("b", [ring[2], [0, 0], ring[6]]), ("pit lane", ring[3:5])]
    features = [
        {"properties": {"name": name, "width": "4 m"}, "geometry": {"type": "LineString", "coordinates": way}}
        for name, way in ways
    ]
    yield json.dumps({"type": "FeatureCollection", "features": features}).encode()
    for points, origin in ((OVAL, (9, 45)), (EIGHT, (180, -17))):
        line = (points / 1e4 + origin).round(5)[[*range(len(points)), 0]].tolist()
        properties = {"Name": "Aut\u00f3dromo", "width_left": [3] * len(line), "width_right": 4}
        shapes = {"LineString": line, "Polygon": [line], "MultiLineString": [line[:5], line[4:]], "MultiPolygon": [[line]]}
        for kind, coordinates in shapes.items():
            geometry = {"type": kind, "coordinates": coordinates}
            feature = {"type": "Feature", "properties": properties, "geometry": geometry}
            yield json.dumps({"type": "GeometryCollection", "geometries": [geometry]}).encode()
            yield json.dumps({"type": "FeatureCollection", "features": [feature]}, ensure_ascii=False).encode()


if __name__ == "__main__":
    seeds = globals()[f"{sys.argv[1]}_seeds"]
    for number, seed in enumerate(seeds()):
        Path(sys.argv[2], f"seed-{number}").write_bytes(seed)
