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


def geojson_seeds():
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
    seeds = {"csv": csv_seeds, "npy": npy_seeds, "geojson": geojson_seeds}[sys.argv[1]]
    for number, seed in enumerate(seeds()):
        Path(sys.argv[2], f"seed-{number}").write_bytes(seed)
