import { join } from 'node:path'
import { z } from 'zod'
import type { Log } from '../../../platform/log.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { Rectangle } from '../../../protocol/shell.ts'

const SAVE_DELAY_MS = 500
/** Fractional scale factors round a window's position by up to this much. */
const MOVE_TOLERANCE_PX = 3

const placementSchema = z.object({
  size: z.object({ width: z.number().min(1), height: z.number().min(1) }).default({ width: 520, height: 680 }),
  /** Absent until the user moves the panel, which until then opens beside the pet. */
  position: z.object({ x: z.number(), y: z.number() }).optional(),
  isPinned: z.boolean().default(false),
})

type PanelPlacement = z.output<typeof placementSchema>

/** Stores the panel's size, position and pin in `panel.json`, which is read when the panel first opens. */
export class PanelPlacementStore {
  #value?: PanelPlacement
  #saveTimer?: NodeJS.Timeout
  readonly #file: JsonStore<typeof placementSchema>
  readonly #log: Log

  constructor(home: string, log: Log) {
    this.#file = new JsonStore(join(home, 'panel.json'), 1, placementSchema)
    this.#log = log
  }

  get value(): PanelPlacement {
    try {
      this.#value ??= this.#file.read()
    } catch (error) {
      this.#log('failed to read panel.json', { error })
      this.#value = placementSchema.parse({})
    }
    return this.#value
  }

  update(change: Partial<PanelPlacement>): void {
    this.#value = { ...this.value, ...change }
    this.#saveTimer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS).unref()
  }

  /** Records the window's `bounds` where they differ from `requestedBounds`, which Bori itself chose. */
  recordBounds(bounds: Rectangle, requestedBounds: Rectangle): void {
    const { x, y, width, height } = bounds
    const hasChanged = (key: keyof Rectangle): boolean =>
      Math.abs(bounds[key] - requestedBounds[key]) > MOVE_TOLERANCE_PX
    const isResized = hasChanged('width') || hasChanged('height')
    if (isResized) this.update({ size: { width, height } })
    if (hasChanged('x') || hasChanged('y') || (isResized && this.value.position)) this.update({ position: { x, y } })
  }

  flush(): void {
    if (!this.#saveTimer) return
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    try {
      this.#file.write(this.value)
    } catch (error) {
      this.#log('failed to save panel.json', { error })
    }
  }
}
