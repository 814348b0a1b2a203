// Credentials in each vendor's published shape, made at run time so that none is in the repository.
import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const ALNUM = UPPER + UPPER.toLowerCase() + DIGITS;
const ALPHABETS: Record<string, string> = {
  a: ALNUM,
  u: `${ALNUM}_-`,
  b: `${ALNUM}+/`,
  p: `${ALNUM}!#$%&()*+,-./:;<=>?@[]^_{|}~`,
  h: `${DIGITS}abcdef`,
  d: DIGITS,
  l: UPPER.toLowerCase() + DIGITS,
  U: `${UPPER}234567`,
};

/** Fills `{a36}` with 36 letters and digits, `{h32}` with hex and so on. The same seed gives the same text. */
export function madeUp(template: string, seed: number | string = 0): string {
  return template.replace(/\{([aubphdlU])(\d+)\}/g, (_all, kind: string, length: string, at: number) => {
    const bytes = createHash('shake256', { outputLength: Number(length) })
      .update(`${template} ${at} ${seed}`)
      .digest();
    return Array.from(bytes, (byte) => ALPHABETS[kind]![byte % ALPHABETS[kind]!.length]).join('');
  });
}

const UUID = '{h8}-{h4}-{h4}-{h4}-{h12}';

export const SHAPES: Record<string, string> = {
  'aws-access-key': 'AKIA{U16}',
  'aws-session-token': 'IQoJb3JpZ2lu{b300}==',
  'aws-bedrock-key': 'ABSKQmVkcm9ja{b110}',
  'google-api-key': 'AIzaSy{u33}',
  'google-oauth-secret': 'GOCSPX-{u28}',
  'google-access-token': 'ya29.{u160}',
  'google-refresh-token': '1//0{u99}',
  'alibaba-access-key': 'LTAI{a20}',
  'tencent-secret-id': 'AKID{a32}',
  'yandex-api-key': 'AQVN{u36}',
  'digitalocean-token': 'dop_v1_{h64}',
  'heroku-token': 'HRKU-AA{u58}',
  'fly-token': 'fm2_{b120}',
  'netlify-token': 'nfp_{a36}',
  'vercel-token': 'vcp_{a56}',
  'vercel-blob-token': 'vercel_blob_rw_{a16}_{a30}',
  'render-key': 'rnd_{a28}',
  'cloudflare-origin-key': 'v1.0-{h24}-{h146}',
  'tailscale-key': 'tskey-auth-{a12}-{a32}',
  'openshift-token': 'sha256~{u43}',
  'pulumi-token': 'pul-{h40}',
  'deno-token': 'ddp_{a36}',
  'github-token': 'ghp_{a36}',
  'gitlab-token': 'glpat-{a20}',
  'bitbucket-password': 'ATBB{a32}',
  'atlassian-token': 'ATATT3{u170}={h8}',
  'sourcegraph-token': 'sgp_{h16}_{h40}',
  'npm-token': 'npm_{a36}',
  'pypi-token': 'pypi-AgEIcHlwaS5vcmc{u150}',
  'rubygems-key': 'rubygems_{h48}',
  'nuget-key': 'oy2{l43}',
  'clojars-token': 'CLOJARS_{h60}',
  'docker-token': 'dckr_pat_{u27}',
  'jfrog-token': 'AKCp{a69}',
  'circleci-token': 'CCIPAT_{a22}_{h40}',
  'buildkite-token': 'bkua_{h40}',
  'sonar-token': 'squ_{h40}',
  'postman-key': 'PMAK-{h24}-{h34}',
  'prefect-key': 'pnu_{a36}',
  'anthropic-key': 'sk-ant-api03-{u93}AA',
  'openrouter-key': 'sk-or-v1-{h64}',
  'openai-key': 'sk-proj-{u74}T3BlbkFJ{u74}',
  'huggingface-token': 'hf_{a34}',
  'replicate-token': 'r8_{a37}',
  'groq-key': 'gsk_{a52}',
  'xai-key': 'xai-{a80}',
  'perplexity-key': 'pplx-{a48}',
  'nvidia-key': 'nvapi-{u64}',
  'langsmith-key': 'lsv2_pt_{h32}_{h10}',
  'pinecone-key': 'pcsk_{a6}_{a63}',
  'tavily-key': 'tvly-{a32}',
  'stripe-key': 'sk_live_{a32}',
  'stripe-webhook-secret': 'whsec_{a32}',
  'square-token': 'sq0csp-{u43}',
  'braintree-token': 'access_token$production${l16}${h32}',
  'razorpay-key': 'rzp_live_{a14}',
  'paddle-key': 'pdl_live_apikey_{l26}_{a22}_{a3}',
  'flutterwave-key': 'FLWSECK-{h32}-X',
  'plaid-token': `access-production-${UUID}`,
  'shopify-token': 'shpat_{h32}',
  'shippo-token': 'shippo_live_{h40}',
  'easypost-key': 'EZAK{a54}',
  'duffel-token': 'duffel_live_{u43}',
  'slack-token': 'xoxb-{d12}-{d13}-{a24}',
  'slack-webhook': 'hooks.slack.com/services/T{U10}/B{U10}/{a24}',
  'discord-webhook': 'discord.com/api/webhooks/{d19}/{u68}',
  'teams-webhook': `webhook.office.com/webhookb2/${UUID}@${UUID}/IncomingWebhook/{h32}/${UUID}`,
  'twilio-key': 'SK{h32}',
  'sendgrid-key': 'SG.{u22}.{u43}',
  'mailgun-key': 'key-{h32}',
  'brevo-key': 'xkeysib-{h64}-{a16}',
  'resend-key': 're_{a8}_{a24}',
  'facebook-token': 'EAA{a180}',
  'databricks-token': 'dapi{h32}',
  'planetscale-token': 'pscale_tkn_{a43}',
  'supabase-key': 'sbp_{h40}',
  'neon-key': 'napi_{l64}',
  'neon-password': 'npg_{a12}',
  'aiven-password': 'AVNS_{u19}',
  'grafana-token': 'glsa_{a32}_{h8}',
  'new-relic-key': 'NRAK-{U27}',
  'sentry-token': 'sntryu_{h64}',
  'dynatrace-token': 'dt0c01.{U24}.{U64}',
  'posthog-key': 'phx_{a47}',
  'mapbox-token': 'sk.eyJ{u60}.{a22}',
  'vault-token': 'hvs.{u90}',
  'doppler-token': 'dp.st.prd.{a43}',
  '1password-token': 'ops_eyJ{b250}',
  'age-key': 'AGE-SECRET-KEY-1{U58}',
  'notion-token': 'ntn_{d11}{a35}',
  'linear-key': 'lin_api_{a40}',
  'figma-token': 'figd_{u40}',
  'airtable-token': 'pat{a14}.{h64}',
  'hubspot-token': `pat-na1-${UUID}`,
  'dropbox-token': 'sl.{u135}',
  'contentful-token': 'CFPAT-{u43}',
  'typeform-token': 'tfp_{a44}_{a14}',
  'readme-key': 'rdme_{l70}',
  'frameio-token': 'fio-u-{u64}',
  'adobe-secret': 'p8e-{a32}',
  'telegram-token': '{d10}:AA{u33}',
  'terraform-token': '{a14}.atlasv1.{u67}',
  'mailchimp-key': '{h32}-us14',
  'azure-client-secret': '{a3}8Q~{u34}',
  'azure-key': '{a52}JQQJ99{a26}',
  'discord-token': 'M{a25}.G{u5}.{u38}',
  jwt: 'eyJ{u33}.eyJ{u80}.{u43}',
};

export const githubToken = (seed: number | string = 0) => madeUp(SHAPES['github-token']!, seed);
export const password = (seed: number | string = 0) => madeUp('{a9}7{a9}Qz', seed);

export function privateKey(seed: number | string = 0, label = 'PRIVATE KEY') {
  const body = madeUp(`${'{b64}\n'.repeat(6)}{b18}==`, seed);
  return `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----`;
}

/** Whether any eight characters in a row of the secret's random part are still in the text. */
export function showsPartOf(text: string, secret: string) {
  const parts = secret.replace(/-----[A-Z ]+-----/g, '');
  return [...parts.matchAll(/(?=([A-Za-z0-9+/]{8}))/g)].some(
    ([, piece]) => /\d|.[A-Z]/.test(piece!) && text.includes(piece!),
  );
}
