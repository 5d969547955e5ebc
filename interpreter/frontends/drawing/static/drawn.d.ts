// What looks.py sends to be drawn.

export type Point = number[];

/** A hidden counter has no id, and nothing but its disguise. */
export interface Counter {
  id?: string;
  title: string;
  colour: string;
  image?: string;
  face_text?: string[];
  pictures?: string[];
  is_flipped?: boolean;
  seat?: number | null;
}

export interface Owner {
  title: string;
  colour?: string;
}

export interface Place {
  id: string;
  title: string;
  fill: string;
  pictures: string[];
  seat: number | null;
  symbol: string;
}

export interface Backdrop {
  address: string;
  size: Point;
  anchors: [number, Point][];
}

export interface Board {
  mark: string;
  shape: "hexes" | "squares" | "areas";
  places: Place[];
  lines: [number, number, string[]][];
  image?: Backdrop;
  positions?: Point[];
  in_rows?: boolean;
  odd_shifted?: boolean;
  squares?: number[][];
  points?: Point[];
  links?: [number, number][];
  scale?: number;
}

export interface Shape {
  centre: Point;
  path: string;
  reach: number;
  spots?: Point[];
  contains?: (point: Point) => boolean;
}
