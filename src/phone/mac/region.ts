import type { ScreenRegion } from './screenshot.ts'

/** Returns the region of the main display in which the call panel appears. No other region is captured. */
export function getCallPanelRegion(screen: { width: number; height: number }): ScreenRegion {
  const width = Math.min(screen.width, Math.max(Math.round(screen.width * 0.38), 420), 720)
  return { x: screen.width - width, y: 0, width, height: Math.min(screen.height, 720) }
}
