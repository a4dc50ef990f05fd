import { z } from 'zod'
import type { CheckResult } from './doctor.ts'
import type { UiLocale } from './locales.ts'
import { type PageId, panelRouteSchema } from './panel.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import { type AppMenuItem, SURFACES } from './shell.ts'

const rectangleSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() })

export interface DesktopState {
  /** False if the pages run in a browser. */
  isWindowed: boolean
  language: UiLocale
  theme: 'auto' | 'light' | 'dark'
  /** True if Bori runs against the scripted model. */
  isDemo: boolean
  isPetHidden: boolean
  /** The number of requests and messages pending while the pet is hidden. Zero unless `isPetHidden`. */
  hiddenCount: number
  isComposited: boolean
  /** False on platforms where the visibility of a bubble cannot be determined. */
  hasAllowHotkey: boolean
  isPanelOpen: boolean
  isPanelPinned: boolean
  isQuickAskOpen: boolean
  /** The panel's current page. `sequenceNumber` increments on each navigation request. */
  page: { name: PageId; argument?: string; sequenceNumber: number }
  /** The position and maximum height of the bubbles window. */
  bubbles: {
    side: 'above' | 'below'
    maxHeight: number
    /** The x offset of the pet's center from the window's left edge. */
    tailX: number
    isWide: boolean
    /** The width that the wide view adds to the left and to the right of the cards' column. */
    columnMargins: [number, number]
  }
  /** Hotkeys that could not be registered because another program has registered them. */
  rejectedHotkeys: string[]
}

export const desktopService = {
  name: 'desktop',
  state: declareType<DesktopState>(),
  events: {},
  commands: {
    /** Registers the page and returns its key, which authorizes binary routes and is the ticket for one reload. */
    registerPage: { input: z.object({ surface: z.enum(SURFACES) }), output: declareType<string>() },
    openPanel: { input: panelRouteSchema, output: declareType<void>() },
    togglePanel: { input: emptyInputSchema, output: declareType<void>() },
    showPet: { input: emptyInputSchema, output: declareType<void>() },
    /** Returns keyboard focus from the bubbles window to the previously focused window. */
    releaseFocus: { input: emptyInputSchema, output: declareType<void>() },
    setPanelPinned: { input: z.object({ isPinned: z.boolean() }), output: declareType<void>() },
    closePanel: { input: emptyInputSchema, output: declareType<void>() },
    /** Reports the bubbles page's height, its input region, and the bounds of the head prompt. */
    fitBubbles: {
      input: z.object({
        height: z.number().min(0),
        rectangles: z.array(rectangleSchema).max(500),
        promptBounds: rectangleSchema.optional(),
        scale: z.number(),
      }),
      output: declareType<void>(),
    },
    openLink: { input: z.object({ url: z.string().max(8192) }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition

export const menuService = {
  name: 'menu',
  state: declareType<AppMenuItem[]>(),
  events: {},
  commands: {
    open: { input: z.object({ x: z.number(), y: z.number() }), output: declareType<void>() },
    /** Closes the menu, and runs item `id` if it is given. */
    choose: { input: z.object({ id: z.string().optional() }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition

export const appService = {
  name: 'app',
  state: undefined,
  events: {},
  commands: {
    /** Opens the panel. Returns false if the host has no UI to raise, as with a temporary host. */
    raise: { input: emptyInputSchema, output: declareType<boolean>(), cli: true },
    quit: { input: emptyInputSchema, output: declareType<void>(), cli: true },
    check: { input: emptyInputSchema, output: declareType<CheckResult[]>() },
  },
} as const satisfies ServiceDefinition
