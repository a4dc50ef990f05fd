import { getMessages } from '../../common/localization.ts'

/** UI strings shared by several pages. */
export const commonMessages = getMessages('desktop', 'common')
