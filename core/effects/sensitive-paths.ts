import type { Disk } from './disk';
import { basename, dirname } from './path';
import type { PathClass } from './vocabulary';

type Sensitivity = Extract<PathClass, 'env-file' | 'private-key' | 'credentials'>;

const TEMPLATE = /(?:^|[._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|j2)(?:$|[._-])/;
const SOURCE_OR_DOCUMENT = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|md|rst|html|pub|vault|enc|gpg|age)$/;
const ENV_FILE = /^\.env(?:$|[._-])|\.env$|^\.dev\.vars$|^\.flaskenv$/;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_\w+_key$|\.(?:key|p12|pfx|p8|ppk|jks|keystore|kdbx)$/;
const PUBLIC_NAME = /(?:^|[._-])pub(?:lic|key)?(?:$|[._-])/;
const CERTIFICATE_NAME = /cert|crt|chain|bundle|csr|dhparam|root|(?:^|[._-])ca(?:$|[._-])/;
const HARMLESS_IN_SSH = /^(?:config|known_hosts|authorized_keys|allowed_signers|environment$|rc$|sockets?$|agent)/;
const LITERAL_TOKEN = /(?:_auth(?:token)?|password|npmAuthToken)["']?\s*[=:]\s*["']?[^\s$"'<{%]{8}/i;
const REGISTRY_CONFIG = /^\.(?:npmrc|yarnrc\.yml|pypirc)$/;

const CREDENTIAL_NAME = new RegExp(
  `^(?:${[
    '[._]netrc',
    '\\.(?:git-credentials|pgpass|my\\.cnf|mylogin\\.cnf|vault-token|s3cfg|boto|dockercfg|databrickscfg|terraformrc)',
    '(?:.*\\.)?kubeconfig(?:\\.ya?ml)?',
    '(?:.*[._-])?(?:credentials|service[_-]?account(?:[_-]?key)?|client_secret.*)\\.json',
    'credentials\\.tfrc\\.json',
  ].join('|')})$`,
);

/** By their last folders, so that they are known in any user's home, in a container and behind a variable. */
const CREDENTIAL_PATH = new RegExp(
  `/(?:${[
    '\\.aws(?:/credentials[^/]*|/(?:sso|cli)(?:/.*)?)?',
    '\\.azure(?:/(?:accesstokens|msal_|service_principal)[^/]*)?',
    '(?:\\.config|appdata/roaming)/gcloud(?:/(?:[^/]*(?:credentials|tokens)[^/]*)(?:/.*)?)?',
    '\\.kube(?:/[^/]*(?:config|\\.ya?ml)[^/]*)?',
    '\\.docker/config\\.json',
    'containers/auth\\.json',
    '\\.config/(?:gh(?:/hosts\\.yml)?|hub|glab-cli/config\\.yml|git/credentials|doctl/config\\.yaml|rclone/rclone\\.conf)',
    '\\.config/(?:helm/registry/config\\.json|sops/age/keys\\.txt|pypoetry/auth\\.toml|github-copilot/(?:hosts|apps)\\.json)',
    '\\.(?:cargo|gem)/credentials(?:\\.toml)?',
    '\\.m2/settings(?:-security)?\\.xml',
    '\\.(?:composer|codex)/auth\\.json',
    '\\.gemini/oauth_creds\\.json',
    '\\.fly/config\\.yml',
    '\\.oci/config',
    '\\.password-store(?:/.*)?',
    'huggingface/token',
    'library/keychains(?:/.*)?',
    'etc/(?:g?shadow-?|master\\.passwd|kubernetes/admin\\.conf|rancher/k3s/k3s\\.yaml)',
    'run/secrets/.+',
  ].join('|')})$`,
);

const KEY_PATH = /\/(?:\.ssh|\.gnupg(?:\/(?:private-keys[^/]*(?:\/.*)?|secring\.gpg))?|etc\/ssl\/private(?:\/.*)?)$/;

export const namesCredential = (text: string): boolean => /token|secret|passw|key/i.test(text);

export const isTemplate = (path: string): boolean => TEMPLATE.test(basename(path).toLowerCase());

/** Where a name leaves doubt, what the file holds decides. Its text goes no further than this. */
function pemSensitivity(name: string, text: string | undefined): Sensitivity | undefined {
  if (text) return text.includes('PRIVATE KEY') ? 'private-key' : undefined;
  return /key|priv/.test(name) || !CERTIFICATE_NAME.test(name) ? 'private-key' : undefined;
}

export function sensitivityOf(
  path: string,
  disk: Pick<Disk, 'kindOnDisk' | 'textOnDisk'>,
  home: string,
): Sensitivity | undefined {
  const lower = path.toLowerCase();
  const name = basename(lower);
  if (TEMPLATE.test(name) && !lower.includes('/gcloud/')) return undefined;
  if (SOURCE_OR_DOCUMENT.test(name) && name !== 'secring.gpg') return undefined;
  if (ENV_FILE.test(name)) return disk.kindOnDisk(path) === 'folder' ? undefined : 'env-file';
  if (CREDENTIAL_NAME.test(name) || CREDENTIAL_PATH.test(lower)) return 'credentials';
  if (REGISTRY_CONFIG.test(name)) {
    return dirname(path) === home || LITERAL_TOKEN.test(disk.textOnDisk(path) ?? '') ? 'credentials' : undefined;
  }
  if (PUBLIC_NAME.test(name)) return undefined;
  if (KEY_FILE.test(name) || KEY_PATH.test(lower)) return 'private-key';
  if (dirname(lower).endsWith('/.ssh') && !HARMLESS_IN_SSH.test(name)) return 'private-key';
  return name.endsWith('.pem') ? pemSensitivity(name, disk.textOnDisk(path)) : undefined;
}
