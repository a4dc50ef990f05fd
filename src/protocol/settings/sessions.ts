import { z } from 'zod'

export const sessionsSettingsShape = {
  sessions: z
    .object({
      /**
       * `active` shows cards for waiting, working and unread sessions; `open` also shows all other running sessions.
       */
      cards: z.enum(['active', 'open', 'off']).default('active'),
      /** Displays the cards as one row of dots. */
      collapsed: z.boolean().default(false),
      announce: z.boolean().default(true),
      subagentSeconds: z.number().min(1).max(600).default(20),
    })
    .prefault({}),
}
