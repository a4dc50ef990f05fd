import { z } from 'zod'

/** Each id needs an entry in src/ui/panel/pages.ts, which sets the order. */
const pageIdSchema = z.enum([
  'ads',
  'android',
  'chat',
  'connectors',
  'history',
  'iphone',
  'note',
  'pets',
  'schedule',
  'sessions',
  'settings',
  'voice',
])
export type PageId = z.infer<typeof pageIdSchema>

/** Each id needs an entry in src/ui/settings/sections.ts, which sets the order. */
const settingsSectionIdSchema = z.enum([
  'chat',
  'general',
  'health',
  'history',
  'hotkeys',
  'lines',
  'meeting',
  'pet',
  'phone',
  'sessions',
  'storage',
  'vault',
  'voice',
])
export type SettingsSectionId = z.infer<typeof settingsSectionIdSchema>

/** The argument of the settings page is a section id. Every other page parses its own. */
export type PageArgument<Id extends PageId> = Id extends 'settings' ? SettingsSectionId : string

export const panelRouteSchema = z.union([
  z.object({ page: z.literal('settings'), argument: settingsSectionIdSchema.optional() }),
  z.object({ page: pageIdSchema.exclude(['settings']).optional(), argument: z.string().max(4096).optional() }),
])
