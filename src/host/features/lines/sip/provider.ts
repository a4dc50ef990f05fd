import { getErrorMessage, UserError } from '../../../../common/errors.ts'
import type { SipAccount } from '../../../../phone/sip/endpoint.ts'
import { messages as sipMessages } from '../../../../phone/sip/messages.ts'
import type { SipSettings } from '../../../../protocol/settings/lines.ts'
import { sipLineService } from '../../../../protocol/sip-line.ts'
import type { LineController, LineProvider, LineProviderContext } from '../provider.ts'
import { messages } from './messages.ts'
import { SipPasswordStore } from './password.ts'

const ENTRY_NAME = 'sip-line'

const hasAccount = ({ server, username }: SipSettings): boolean => Boolean(server && username)

async function toInternationalNumber(number: string, country: string): Promise<string> {
  const { isSupportedCountry, parsePhoneNumberFromString: parse } = await import('libphonenumber-js/max')
  return (isSupportedCountry(country) && parse(number, country)?.number) || number
}

function createController({ paths, settings, services, spawnLine }: LineProviderContext): LineController {
  const password = new SipPasswordStore(paths)

  function readAccount(): SipAccount {
    const { sip } = settings.current.lines
    if (!hasAccount(sip)) throw new UserError(`${messages.noAccount()} ${messages.addAccount()}`, 'line_not_ready')
    return { ...sip, password: password.read() }
  }

  const service = services.provide(sipLineService, {
    state: () => ({ hasPassword: password.exists }),
    commands: {
      setPassword(input): void {
        password.write(input.password)
        service.notifyChanged()
      },
      async verifyAccount(_, { signal }) {
        const { sip } = settings.current.lines
        try {
          const account = readAccount()
          return { settings: sip, isAuthenticated: await spawnLine<SipAccount>(ENTRY_NAME).verify(account, signal) }
        } catch (error) {
          return { settings: sip, isAuthenticated: false, errorMessage: getErrorMessage(error) }
        }
      },
    },
  })

  return {
    async open({ country = 'KR' }) {
      const account = readAccount()
      return {
        presentsCallerId: account.presentsCallerId,
        talkMode: 'relay',
        noAudioHint: sipMessages.noAudio(),
        async dial(nationalNumber, onAudio, signal) {
          const number = account.international ? await toInternationalNumber(nationalNumber, country) : nationalNumber
          return spawnLine<SipAccount>(ENTRY_NAME, onAudio).dial(account, number, signal)
        },
      }
    },
  }
}

export const sipProvider: LineProvider = {
  isSupported: () => true,
  isConfigured: ({ sip }) => hasAccount(sip),
  async runChecks(paths, { sip }) {
    const name = 'line-sip'
    if (!hasAccount(sip)) return [{ name, ok: false, detail: messages.noAccount(), fix: messages.addAccount() }]
    const account = `${sip.username}@${sip.server} (${sip.transport.toUpperCase()})`
    return [
      {
        name,
        ok: true,
        detail: new SipPasswordStore(paths).read() ? account : messages.noPassword({ account }),
        fix: '',
      },
    ]
  },
  createController,
}
