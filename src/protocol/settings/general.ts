import { z } from 'zod'
import { getDefaultHotkey, isUsableHotkey } from '../hotkey.ts'
import { UI_LOCALE_IDS } from '../locales.ts'
import { createRefineOptions } from '../requirement.ts'

export const createHotkeySchema = (defaultHotkey: string): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .trim()
    .refine((key) => key === '' || isUsableHotkey(key), createRefineOptions('hotkey'))
    .default(defaultHotkey)

export const generalSettingsShape = {
  language: z.enum(['auto', ...UI_LOCALE_IDS]).default('auto'),
  theme: z.enum(['auto', 'light', 'dark']).default('auto'),
  doNotDisturb: z.boolean().default(false),
  startAtLogin: z.boolean().default(false),
  chat: z
    .object({
      /** If empty, Claude Code's default model is used. */
      model: z.string().trim().max(200).default(''),
      /** The working directory. If empty, the brain directory is used. */
      folder: z.string().trim().max(4096).default(''),
      /** The brain directory. If empty, `brain` under `BORI_HOME` is used. */
      brain: z.string().trim().max(4096).default(''),
      permissionMode: z.enum(['default', 'acceptEdits', 'plan', 'auto']).default('default'),
      idleMinutes: z.number().positive().max(10_080).default(45),
      /** The maximum number of conversations that keep a `claude` process. Busy ones may exceed it. */
      warmProcesses: z.int().min(1).max(8).default(2),
    })
    .prefault({}),
  meeting: z
    .object({
      /** How long the hotkey hides Bori. 0 hides it until it is shown again. */
      minutes: z.int().min(0).max(1440).default(0),
      hideUnderFullScreen: z.boolean().default(true),
    })
    .prefault({}),
  hotkeys: z
    .object({
      chat: createHotkeySchema(getDefaultHotkey('B', 'F1')),
      quickAsk: createHotkeySchema(getDefaultHotkey('Q', 'F2')),
      capture: createHotkeySchema(getDefaultHotkey('X', 'F3')),
      hide: createHotkeySchema(getDefaultHotkey('H', 'F12')),
      allow: createHotkeySchema(getDefaultHotkey('Y', 'F11')),
      deny: createHotkeySchema(getDefaultHotkey('N', 'F9')),
      nextSession: createHotkeySchema('Ctrl+Alt+PageDown'),
    })
    .prefault({}),
}
