//! containerd's settings, for a pool's nodes and as the cluster's default.

use gkeform_mapping::Builder;

pub fn rows(t: &mut Builder) {
    t.at("{private_registry_access_config, registry_hosts, writable_cgroups}").resets();
    t.at("{private_registry_access_config, writable_cgroups}.enabled").required();
    t.at("private_registry_access_config.certificate_authority_domain_config").resets();
    t.within("private_registry_access_config.certificate_authority_domain_config", |t| {
        t.at("fqdns").required().unordered();
        t.at("gcp_secret_manager_certificate_config").required();
        t.at("gcp_secret_manager_certificate_config.secret_uri").required();
    });
    t.at("registry_hosts.server").required();
    t.at("registry_hosts.hosts").resets();
    t.within("registry_hosts.hosts", |t| {
        t.at("host").required();
        t.at("{ca, capabilities, client, dial_timeout, header, override_path}").resets();
        t.at("header.{key, value}").required();
        t.at("client.cert").required();
        t.at("client.key").resets();
        t.at("ca.gcp_secret_manager_secret_uri").resets();
        t.at("client.{cert, key}.gcp_secret_manager_secret_uri").resets();
    });
}
