// Every command loads this module, so it imports no schema.

/** The lines that place real calls. Each needs a provider in src/host/features/lines. The ids are stored. */
export const REAL_LINE_IDS = ['android', 'mac', 'sip'] as const
/** The lines on which Bori controls the call. These are the values of `--line`. */
export const DIALABLE_LINE_IDS = [...REAL_LINE_IDS, 'practice'] as const
/** `qr` means that the user dials manually on their own phone. */
export const LINE_IDS = [...DIALABLE_LINE_IDS, 'qr'] as const

export type LineId = (typeof LINE_IDS)[number]
export type DialableLineId = (typeof DIALABLE_LINE_IDS)[number]
export type RealLineId = (typeof REAL_LINE_IDS)[number]

export const isRealLine = (id: LineId): id is RealLineId => REAL_LINE_IDS.some((realId) => realId === id)
