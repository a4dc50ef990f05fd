import { getMessages } from '../../common/localization.ts'

export const connectorPageMessages = getMessages('connectors', 'ui')
