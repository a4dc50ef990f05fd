import { getMessages } from '../../common/localization.ts'

export const messages = getMessages('pet', 'gallery')

/** The animations offered in the preview, in display order. */
export const animationLabels = getMessages('pet', 'animationLabels')
