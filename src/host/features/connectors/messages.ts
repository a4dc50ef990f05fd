import { getMessages } from '../../../common/localization.ts'

export const connectorMessages = getMessages('connectors', 'general')
