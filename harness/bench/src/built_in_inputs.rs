//! Built-in objects that resemble an application's manifests.

/// The `apiVersion`, the kind, and the fields after `metadata`. `NAME` stands for the object's name.
const TEMPLATES: [(&str, &str, &str); 4] = [
    ("apps/v1", "Deployment", DEPLOYMENT),
    (
        "v1",
        "Service",
        "spec:\n  selector:\n    app: NAME\n  ports:\n  - name: http\n    port: 80\n    targetPort: http\n",
    ),
    ("v1", "ConfigMap", "data:\n  log-level: info\n  server.conf: |\n    listen 8080\n    server_name NAME\n"),
    (
        "rbac.authorization.k8s.io/v1",
        "Role",
        "rules:\n- apiGroups: ['']\n  resources: [configmaps]\n  resourceNames: [NAME]\n  verbs: [get, list, watch]\n",
    ),
];

const DEPLOYMENT: &str = "\
spec:
  replicas: 2
  selector:
    matchLabels:
      app: NAME
  template:
    metadata:
      labels:
        app: NAME
    spec:
      containers:
      - name: server
        image: example.com/NAME:1.0
        ports:
        - name: http
          containerPort: 8080
        resources:
          limits:
            memory: 128Mi
        readinessProbe:
          httpGet:
            port: http
        volumeMounts:
        - name: config
          mountPath: /etc/server
      volumes:
      - name: config
        configMap:
          name: NAME
";

/// Returns a valid document whose kind and name depend on `index`.
pub fn render_built_in_object(index: usize) -> String {
    let (api_version, kind, fields) = TEMPLATES[index % TEMPLATES.len()];
    let name = format!("application-{}", index / TEMPLATES.len());
    format!(
        "---\napiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\n{}",
        fields.replace("NAME", &name)
    )
}
