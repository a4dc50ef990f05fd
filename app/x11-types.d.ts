// The part of the `x11` package that the shell uses.
declare module 'x11' {
  type Callback<Result> = (error: Error | null, result: Result) => void

  export interface Shape {
    Op: { Set: number }
    Kind: { Bounding: number; Input: number }
    Mask(operation: number, kind: number, window: number, x: number, y: number, pixmap: number): void
    Rectangles(operation: number, kind: number, window: number, x: number, y: number, rectangles: number[][]): void
  }

  export interface Client {
    on(event: 'error', listener: (error: Error) => void): void
    on(event: 'event', listener: (event: { name: string; atom?: number }) => void): void
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void
    SendClientMessage(destination: number, window: number, type: number, format: 32, data: number[]): void
    QueryExtension(name: string, callback: Callback<{ present: number }>): void
    GetWindowAttributes(window: number, callback: Callback<{ mapState: number; klass: number }>): void
    GetGeometry(window: number, callback: Callback<{ width: number; height: number }>): void
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      callback: Callback<{ destX: number; destY: number }>,
    ): void
    require(extension: 'shape', callback: Callback<Shape>): void
    InternAtom(onlyIfExists: boolean, name: string, callback: Callback<number>): void
    GetImage(
      format: number,
      window: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planeMask: number,
      callback: Callback<{ data: Buffer }>,
    ): void
    GetSelectionOwner(selection: number, callback: Callback<number>): void
    QueryPointer(window: number, callback: Callback<{ rootX: number; rootY: number }>): void
    QueryTree(window: number, callback: Callback<{ parent: number; children: number[] }>): void
    GetProperty(
      remove: 0,
      window: number,
      name: number,
      type: 0,
      offset: 0,
      length: number,
      callback: Callback<{ data: Buffer }>,
    ): void
  }

  export interface Display {
    client: Client
    screen: [{ root: number }]
  }

  export function createClient(callback: Callback<Display>): Client
}
