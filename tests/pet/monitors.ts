// A laptop screen with a dock, and a taller external screen to its left with a side panel.
export const laptopScreen = {
  id: 1,
  scale: 2,
  bounds: { x: 0, y: 0, width: 1440, height: 900 },
  workArea: { x: 0, y: 25, width: 1440, height: 805 },
}
export const externalScreen = {
  id: 2,
  scale: 1,
  bounds: { x: -1920, y: -100, width: 1920, height: 1200 },
  workArea: { x: -1860, y: -100, width: 1860, height: 1200 },
}
