/** What a program accepts for the same thing. Commas separate groups, and bars the spellings in a group. */
export interface Spellings {
  flags?: string;
  /** Leading words. */
  commands?: string;
  /** The word after the first, as in `kubectl delete ns`. */
  nouns?: string;
  /** Each word is a job of its own, as in `make build deploy`. */
  targets?: boolean;
}

const NODE_FLAGS = '-g|--global, -D|--save-dev';

/** By program, or by program and subcommand. A key may hold several, separated by commas. */
export const SPELLINGS: Record<string, Spellings> = {
  'rm, cp': { flags: '-r|-R|--recursive, -f|--force' },
  'mv, ln': { flags: '-f|--force' },
  'chmod, chown, chgrp': { flags: '-R|--recursive' },
  sed: { flags: '-i|--in-place' },
  rsync: { flags: '-a|--archive, -r|--recursive, -n|--dry-run, -e|--rsh' },
  curl: {
    flags: `-k|--insecure, -X|--request, -d|--data, -F|--form, -T|--upload-file, -H|--header, -u|--user,
      -L|--location, -o|--output, -O|--remote-name, -x|--proxy`,
  },
  wget: { flags: '-O|--output-document, -r|--recursive' },

  'git push': { flags: '-f|--force, -d|--delete, -u|--set-upstream, -n|--dry-run' },
  'git commit': { flags: '-n|--no-verify, -a|--all, -m|--message, -S|--gpg-sign, -s|--signoff' },
  'git add': { flags: '-A|--all, -f|--force, -u|--update, -n|--dry-run' },
  'git branch, git tag': { flags: '-d|--delete, -f|--force' },
  'git clean, git rm': { flags: '-f|--force, -n|--dry-run' },
  'git checkout, git switch, git fetch': { flags: '-f|--force' },
  'git rebase': { flags: '-i|--interactive' },
  'git pull': { flags: '-r|--rebase' },
  gh: { flags: '-R|--repo' },
  'gh api': { flags: '-X|--method' },

  'kubectl, oc': {
    flags: '-n|--namespace, -A|--all-namespaces, -l|--selector, -o|--output, -s|--server, -R|--recursive',
    nouns: `namespace|namespaces|ns, pod|pods|po, deployment|deployments|deploy, service|services|svc, secret|secrets,
      node|nodes|no, configmap|configmaps|cm, statefulset|statefulsets|sts, daemonset|daemonsets|ds, job|jobs,
      cronjob|cronjobs|cj, ingress|ingresses|ing, serviceaccount|serviceaccounts|sa,
      persistentvolume|persistentvolumes|pv, persistentvolumeclaim|persistentvolumeclaims|pvc,
      customresourcedefinition|customresourcedefinitions|crd|crds`,
  },
  'kubectl apply, kubectl create, kubectl delete, kubectl replace': { flags: '-f|--filename' },
  helm: { flags: '-n|--namespace, -f|--values', commands: 'uninstall|delete|del|un, list|ls' },
  'docker, podman': {
    commands: `run|container run, exec|container exec, rm|container rm|container remove, kill|container kill,
      stop|container stop, ps|container ls, push|image push, pull|image pull, build|image build|buildx build,
      rmi|image rm|image remove, volume rm|volume remove`,
  },
  'docker run, podman run': {
    flags: '-v|--volume, -e|--env, -p|--publish, -u|--user, -d|--detach, --net|--network',
  },
  'docker rm, docker rmi, podman rm, podman rmi': { flags: '-f|--force' },
  'docker system, docker volume': { flags: '-f|--force, -a|--all' },
  'docker compose': { flags: '-v|--volumes' },
  pulumi: { flags: '-s|--stack, -y|--yes', commands: 'up|update, destroy|down' },
  az: { flags: '-g|--resource-group, -n|--name, -y|--yes' },
  gcloud: { flags: '-q|--quiet' },
  'fly, flyctl, heroku': { flags: '-a|--app' },

  psql: { flags: '-h|--host, -d|--dbname, -U|--username, -c|--command, -f|--file' },
  'mysql, mariadb': { flags: '-h|--host, -D|--database, -u|--user, -e|--execute' },

  npm: {
    flags: `${NODE_FLAGS}, -f|--force`,
    commands: 'install|i|add, uninstall|remove|rm|un, run|run-script, update|up|upgrade, exec|x, test|t',
  },
  pnpm: { flags: NODE_FLAGS, commands: 'install|i, remove|rm|uninstall|un, update|up|upgrade, run|run-script' },
  bun: { flags: '-g|--global', commands: 'install|i, add|a, remove|rm' },
  'pip install': { flags: '-r|--requirement, -e|--editable, -U|--upgrade, -i|--index-url' },
  brew: { commands: 'uninstall|remove|rm' },
  'apt, apt-get': { flags: '-y|--yes|--assume-yes' },
  'make, rake, gradle, gradlew, mvn, mvnw': { targets: true },
};

/** A command that starts with the first words is also one that starts with the second. */
export const STAND_INS: Record<string, string> = {
  'docker-compose': 'docker compose',
  'docker compose': 'docker-compose',
  'uv pip': 'pip',
  'minikube kubectl': 'kubectl',
  fly: 'flyctl',
  flyctl: 'fly',
};

/** Their first word may be a script, which people name as if it were the program. */
export const INTERPRETERS = /^(?:(?:ba|z|da|k)?sh|source|\.|python|node|tsx|ruby|perl|php)$/;

/** `python3.12` is also `python3` and `python`. */
export const VERSIONED = /^((python|pypy|pip|perl|ruby|php|node)\d+)[\d.]*$/;
