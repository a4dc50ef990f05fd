import type { LineId, RealLineId } from '../protocol/line-ids.ts'
import { getMessages, type Messages } from './localization.ts'

/** The display name of each line in the settings. */
export const lineLabels: Messages<RealLineId> = getMessages('lines', 'lineLabels')

/** The name of each line for use inside a sentence, such as the consent prompt. */
export const lineDescriptions: Messages<LineId> = getMessages('lines', 'lineDescriptions')

export const speakerLabels = getMessages('lines', 'speakerLabels')
