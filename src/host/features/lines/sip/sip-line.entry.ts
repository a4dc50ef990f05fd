import type { SipAccount } from '../../../../phone/sip/endpoint.ts'
import { SipLine } from '../../../../phone/sip/line.ts'
import { serveLine } from '../serve-line.ts'

serveLine((account: SipAccount) => new SipLine(account))
